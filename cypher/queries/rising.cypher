// Topics whose share has been growing beyond chance, the fastest first.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
  AND t.trend IN ['rising', 'emerging']
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, t.trend AS trend,
       round(t.yearlyChange, 3) AS yearly_change, t.forecastYear AS year,
       round(t.forecastShare, 4) AS share, round(t.forecastLow, 4) AS low, round(t.forecastHigh, 4) AS high,
       t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, t.yearlyChange DESC, topic_id
