// Every topic by its yearly change. That of a steady topic is within chance.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, t.trend AS trend,
       round(t.yearlyChange, 3) AS yearly_change, round(t.baseShare, 4) AS recent_share,
       round(t.riseChance, 2) AS rise_chance, t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, t.yearlyChange DESC, topic_id
