// The model's error on past years beside simple baselines, where the five-year mean (mey) is 1.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
MATCH (skill:ModelSkill {domain: d.domain}) WHERE skill.rttpId IS NOT NULL
RETURN d.domain AS domain, skill.model AS model, skill.model = d.model AS published, skill.origins AS origins,
       round(skill.rmse, 5) AS rmse, round(skill.relativeRmse, 3) AS relative_rmse,
       round(skill.coverage, 3) AS coverage, d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, skill.rmse, model
