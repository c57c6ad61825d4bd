// A topic with its newest sessions and most cited papers.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     null AS topic // a topic's id, a part of its label in quotes, or null for the top-ranked topic
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
  AND CASE WHEN topic IS NULL THEN t.forecastRank = 1
           WHEN topic IS :: STRING THEN toLower(t.label) CONTAINS toLower(toString(topic))
           ELSE t.id = topic END
UNWIND COLLECT { MATCH path = (t)<-[:ALIGNED_TO]-(s:Session) RETURN path ORDER BY s.year DESC }[..8]
     + COLLECT { MATCH path = (t)-[leading:MOST_CITED]->(:Paper) WHERE leading.rank <= 5 RETURN path } AS path
RETURN path
