// Relationships of one type that leave the given nodes, each of which comes back as its position in the list.
UNWIND range(0, size($nodes) - 1) AS at
MATCH (n) WHERE elementId(n) = $nodes[at]
MATCH (n)-[edge:$($label)]->(other)
RETURN collect(at) AS positions, collect(elementId(other)) AS others,
       collect(CASE WHEN $names <> [] THEN [name IN $names | edge[name]] END) AS values
