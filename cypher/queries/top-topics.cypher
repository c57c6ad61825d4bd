// The topics with the largest forecast share next year, with 80% ranges.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     10 AS top // how many topics
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
  AND t.forecastRank <= top
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, t.forecastRank AS rank, t.forecastYear AS year,
       round(t.forecastShare, 4) AS share, round(t.forecastLow, 4) AS low, round(t.forecastHigh, 4) AS high,
       t.trend AS trend, t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, rank
