// The version of the stored format; null in a database that holds nothing of ours.
OPTIONAL MATCH (schema:RttpSchema {rttpId: 'schema'})
RETURN schema.version AS version
