// The topics nearest in meaning to a topic.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     null AS topic // a topic's id, a part of its label in quotes, or null for the top-ranked topic
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
  AND CASE WHEN topic IS NULL THEN t.forecastRank = 1
           WHEN topic IS :: STRING THEN toLower(t.label) CONTAINS toLower(toString(topic))
           ELSE t.id = topic END
MATCH (t)-[near:NEAR]->(other:Topic)
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, other.id AS related_id,
       other.label AS related, round(near.distance, 3) AS distance, other.trend AS related_trend,
       t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, topic_id, near.distance, related_id
