// A topic's share in every year, followed by its forecasts.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     null AS topic // a topic's id, a part of its label in quotes, or null for the top-ranked topic
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
  AND CASE WHEN topic IS NULL THEN t.forecastRank = 1
           WHEN topic IS :: STRING THEN toLower(t.label) CONTAINS toLower(toString(topic))
           ELSE t.id = topic END
MATCH (t)-[:IN_YEAR|HAS_FORECAST]->(y) WHERE y:TopicYear OR y.current
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, y.year AS year,
       CASE WHEN y:Forecast THEN 'forecast' ELSE 'observed' END AS kind,
       round(y.share, 4) AS share, round(y.low, 4) AS low, round(y.high, 4) AS high,
       y.papers AS papers, y.citations AS citations, t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, topic_id, year
