// The labels whose ids are unique, and backed by a working index.
SHOW INDEXES YIELD labelsOrTypes, properties, owningConstraint, state, entityType
WHERE properties = ['rttpId'] AND owningConstraint IS NOT NULL AND state = 'ONLINE' AND entityType = 'NODE'
RETURN labelsOrTypes[0] AS label
