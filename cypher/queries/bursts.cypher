// Years in which a topic had far more papers than its share of the three years before implies.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     3.0 AS threshold, // the least excess, in standard deviations of a count
     1.5 AS ratio // the least number of papers, as a multiple of those expected
MATCH (t:Topic) WHERE t.rttpId IS NOT NULL AND t.domain = coalesce(domain, t.domain)
WITH t, threshold, ratio, COLLECT { MATCH (t)-[:IN_YEAR]->(y:TopicYear) RETURN y ORDER BY y.year } AS years
UNWIND range(3, size(years) - 1) AS at
WITH t, threshold, ratio, years[at] AS y,
     reduce(total = 0.0, earlier IN years[at - 3..at] | total + earlier.paperShare) / 3 AS usual
WHERE y.papers > 0
WITH *, usual * y.papers / y.paperShare AS expected
WITH *, (y.papers - expected) / sqrt(expected + 1) AS excess
WHERE excess >= threshold AND y.papers >= ratio * expected
RETURN t.domain AS domain, t.id AS topic_id, t.label AS label, y.year AS year, y.papers AS papers,
       round(expected, 1) AS expected, round(excess, 1) AS excess, y.wording AS wording,
       t.measure AS measure, t.synthetic AS synthetic
ORDER BY domain, excess DESC, topic_id, year
