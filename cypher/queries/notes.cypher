// What a reader should know about a domain's data and forecasts.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
UNWIND ['Data through ' + d.dataThrough + '. Shares are of ' + d.measure + '.'] + d.notes AS note
RETURN d.domain AS domain, note, d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain
