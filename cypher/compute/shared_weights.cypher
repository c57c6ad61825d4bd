// The sum in Eq. 3, for the given pairs of sessions, where they share a word.
UNWIND range(0, size($a) - 1) AS at
MATCH (a) WHERE elementId(a) = $a[at]
MATCH (b) WHERE elementId(b) = $b[at]
MATCH (a)-[:USES]->(word) WHERE EXISTS { (b)-[:USES]->(word) }
WITH at, sum(word.idf) AS weight
RETURN collect($a[at]) AS a, collect($b[at]) AS b, collect(weight) AS weight
