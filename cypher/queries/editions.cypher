// The newest editions, and how many of their papers have a session and a citation count.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     '' AS venue, // a part of a venue's name in quotes, or '' for every venue
     200 AS top // how many editions
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
UNWIND COLLECT {
  MATCH (v:Venue {domain: d.domain})-[:HELD]->(e:Edition) WHERE toLower(v.name) CONTAINS toLower(venue)
  RETURN e ORDER BY e.year DESC, e.venue
}[..top] AS e
RETURN d.domain AS domain, e.venue AS venue, e.year AS year, e.papers AS papers, e.papersInSessions AS in_sessions,
       e.papersCounted AS with_citation_count, d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, year DESC, venue
