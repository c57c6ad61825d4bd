// Rows as for create_edges_with_properties.
UNWIND $rows AS row
MATCH (target) WHERE elementId(target) = row[0]
UNWIND row[1] AS pair
MATCH (source) WHERE elementId(source) = pair[0]
CALL (source, target, pair) { MATCH (source)-[edge:$($label)]->(target) SET edge += pair[1] }
