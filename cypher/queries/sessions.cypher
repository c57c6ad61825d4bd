// The newest sessions behind a topic, each with its papers.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     null AS topic, // a topic's id, a part of its label in quotes, or null for the top-ranked topic
     15 AS top // how many sessions
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
  AND CASE WHEN topic IS NULL THEN t.forecastRank = 1
           WHEN topic IS :: STRING THEN toLower(t.label) CONTAINS toLower(toString(topic))
           ELSE t.id = topic END
UNWIND COLLECT { MATCH (t)<-[:ALIGNED_TO]-(s:Session) RETURN s ORDER BY s.year DESC, s.rttpId }[..top] AS s
MATCH (s)<-[:HAS_SESSION]-(e:Edition)
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, s.year AS year, e.venue AS venue,
       s.heading AS session,
       COLLECT { MATCH (s)<-[:PRESENTED_IN]-(p:Paper) RETURN p.title ORDER BY p.title } AS papers,
       t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, topic_id, year DESC, s.rttpId
