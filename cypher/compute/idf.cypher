// Eq. 2: each word's inverse document frequency over the domain's sessions, scaled into [0, 1).
WITH COUNT { MATCH (s:Session) WHERE s.rttpId STARTS WITH $prefix } AS sessions
MATCH (word:Word) WHERE word.rttpId STARTS WITH $prefix
WITH word, log10(toFloat(sessions) / COUNT { (word)<-[:USES]-() }) AS raw
WITH collect([word, raw]) AS scored, min(raw) AS least, max(raw) AS most
UNWIND scored AS pair
WITH pair[0] AS word, (pair[1] - least) / (most + $delta - least) AS idf
WHERE word.idf IS NULL OR word.idf <> idf
SET word.idf = idf
