// Each row is a target's element id, and those of its sources.
UNWIND $rows AS row
MATCH (target) WHERE elementId(target) = row[0]
MATCH (source) WHERE elementId(source) IN row[1]
CREATE (source)-[:$($label)]->(target)
