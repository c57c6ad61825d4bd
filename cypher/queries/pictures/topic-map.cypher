// Each topic joined to its two nearest.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
UNWIND COLLECT { MATCH path = (t)-[near:NEAR]->(:Topic) RETURN path ORDER BY near.distance }[..2] AS path
RETURN path
