// One page of a domain's nodes, as a single row: the driver decodes that much faster than many.
MATCH (n:$($label))
WHERE $after < n.rttpId < $end
WITH n ORDER BY n.rttpId LIMIT $limit
RETURN collect(n.rttpId) AS ids, collect(elementId(n)) AS elements, collect([name IN $names | n[name]]) AS values
