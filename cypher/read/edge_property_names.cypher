MATCH (n:$($label)) WHERE n.rttpId STARTS WITH $prefix
MATCH (n)-[edge]->() WHERE type(edge) = $type
UNWIND keys(edge) AS name
RETURN collect(DISTINCT name) AS names
