MATCH (n:$($label)) WHERE n.rttpId STARTS WITH $prefix
UNWIND keys(n) AS name
RETURN collect(DISTINCT name) AS names
