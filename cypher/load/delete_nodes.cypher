UNWIND $elements AS element
MATCH (n:$($label)) WHERE elementId(n) = element AND left(n.rttpId, size($prefix)) = $prefix
DETACH DELETE n
