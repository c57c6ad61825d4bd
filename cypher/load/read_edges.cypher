// Relationships of one type that leave the given nodes. A source comes back as its position in the list.
UNWIND range(0, size($sources) - 1) AS at
MATCH (source) WHERE elementId(source) = $sources[at]
MATCH (source)-[edge:$($label)]->(target)
RETURN collect(at) AS sources, collect(elementId(target)) AS targets,
       collect(CASE WHEN $names <> [] THEN [name IN $names | edge[name]] END) AS values
