MERGE (schema:RttpSchema {rttpId: 'schema'})
SET schema.version = $version
