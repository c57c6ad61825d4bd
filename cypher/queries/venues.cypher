// Each venue's largest topics, by their part of its papers over all years.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     '' AS venue, // a part of a venue's name in quotes, or '' for every venue
     5 AS top, // how many topics a venue
     50 AS venues // how many venues, those with the most papers
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
MATCH (v:Venue {domain: d.domain})-[:HELD]->(e:Edition) WHERE toLower(v.name) CONTAINS toLower(venue)
WITH d, top, venues, v, sum(e.papers) AS papers ORDER BY papers DESC, v.name
WITH d, top, venues, collect(v) AS ranked
UNWIND ranked[..venues] AS v
UNWIND COLLECT { MATCH (v)<-[at:AT_VENUE]-(t:Topic) RETURN at ORDER BY at.papers DESC, t.id }[..top] AS at
WITH d, v, at, startNode(at) AS t
RETURN d.domain AS domain, v.name AS venue, t.id AS topic_id, t.label AS label, at.papers AS papers,
       round(at.share, 4) AS paper_share, t.trend AS trend, d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, venue, papers DESC, topic_id
