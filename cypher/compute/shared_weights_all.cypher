// The sum in Eq. 3, for every two sessions that share a word.
MATCH (a:Session) WHERE a.rttpId STARTS WITH $prefix
MATCH (a)-[:USES]->(word:Word)<-[:USES]-(b:Session) WHERE a.rttpId < b.rttpId
WITH a, b, sum(word.idf) AS weight
RETURN collect(elementId(a)) AS a, collect(elementId(b)) AS b, collect(weight) AS weight
