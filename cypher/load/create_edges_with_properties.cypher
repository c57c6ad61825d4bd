UNWIND range(0, size($sources) - 1) AS at
MATCH (source) WHERE elementId(source) = $sources[at]
MATCH (target) WHERE elementId(target) = $targets[at]
CREATE (source)-[edge:$($label)]->(target)
SET edge = $maps[at]
