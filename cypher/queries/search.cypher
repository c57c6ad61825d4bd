// Topics whose label, keywords or session wording hold some words, the best match first.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     'learning' AS words // what to look for, in quotes
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
WITH t, [word IN split(toLower(words), ' ') WHERE word <> ''] AS wanted,
     t.keywords + COLLECT { MATCH (t)-[:IN_YEAR]->(y:TopicYear) RETURN DISTINCT y.wording } AS phrases
WITH t, [word IN wanted WHERE any(text IN phrases + t.label WHERE toLower(text) CONTAINS word)] AS matched,
     size([word IN wanted WHERE toLower(t.label) CONTAINS word]) AS inLabel
WHERE matched <> []
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, matched, t.keywords AS keywords,
       t.trend AS trend, t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, size(matched) DESC, inLabel DESC, t.forecastRank
