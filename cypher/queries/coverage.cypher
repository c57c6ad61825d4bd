// Each edition's papers, and how many have a session and a citation count. A missing year is empty.
WITH null AS domain // a domain's name; null shows each domain in turn
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
MATCH (v:Venue {domain: d.domain})-[:HELD]->(e:Edition)
WITH d, v, collect(e) AS editions, min(e.year) AS first, max(e.year) AS last
UNWIND range(first, last) AS year
WITH d, v, year, [e IN editions WHERE e.year = year][0] AS e
RETURN d.domain AS domain, v.name AS venue, year, e.papers AS papers, e.papersInSessions AS in_sessions,
       e.papersCounted AS with_citation_count, d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, venue, year
