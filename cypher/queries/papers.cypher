// A topic's ten most cited papers or, without citation counts, its ten most typical.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     null AS topic // a topic's id, a part of its label in quotes, or null for the top-ranked topic
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
  AND CASE WHEN topic IS NULL THEN t.forecastRank = 1
           WHEN topic IS :: STRING THEN toLower(t.label) CONTAINS toLower(toString(topic))
           ELSE t.id = topic END
MATCH (t)-[leading:MOST_CITED]->(p:Paper)-[:PUBLISHED_AT]->(e:Edition)
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, p.title AS title, e.venue AS venue,
       p.year AS year, p.citations AS citations, p.doi AS doi, t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, topic_id, leading.rank
