// How the forecasts of earlier refreshes turned out, once their year had data.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
MATCH (f:Forecast {domain: d.domain}) WHERE f.actualShare IS NOT NULL
RETURN d.domain AS domain, f.year AS year, f.dataThrough AS data_through, f.model AS model, count(*) AS topics,
       round(sqrt(avg(f.error ^ 2)), 5) AS rmse, round(avg(toInteger(f.covered)), 3) AS coverage,
       f.settled AS settled, f.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, year DESC, data_through DESC
