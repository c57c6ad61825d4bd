// Rows as for create_edges.
UNWIND $rows AS row
MATCH (target) WHERE elementId(target) = row[0]
UNWIND row[1] AS element
MATCH (source) WHERE elementId(source) = element
CALL (source, target) { MATCH (source)-[edge:$($label)]->(target) DELETE edge }
