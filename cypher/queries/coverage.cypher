// Each venue's papers, and the years in which it lacks an edition, sessions or citation counts.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
MATCH (v:Venue {domain: d.domain})-[:HELD]->(e:Edition)
WITH d, v, e ORDER BY e.year
WITH d, v, collect(e.year) AS years, sum(e.papers) AS papers,
     collect(CASE e.papersInSessions WHEN 0 THEN e.year END) AS no_sessions,
     collect(CASE e.papersCounted WHEN 0 THEN e.year END) AS no_citation_counts
RETURN d.domain AS domain, v.name AS venue, years[0] AS first, years[-1] AS last, papers,
       [year IN range(years[0], d.dataThrough) WHERE NOT year IN years] AS no_edition,
       no_sessions, no_citation_counts, d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, venue
