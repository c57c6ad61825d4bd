// Each row is a target's element id, and pairs of a source's element id and properties.
UNWIND $rows AS row
MATCH (target) WHERE elementId(target) = row[0]
UNWIND row[1] AS pair
MATCH (source) WHERE elementId(source) = pair[0]
CREATE (source)-[edge:$($label)]->(target)
SET edge = pair[1]
