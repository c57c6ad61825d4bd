// Score each earlier forecast whose year now has data, in its own measure. Scores follow the counts as they mature.
MATCH (topic:Topic)-[:HAS_FORECAST]->(forecast:Forecast)
WHERE topic.rttpId STARTS WITH $prefix AND forecast.year <= $dataThrough
MATCH (topic)-[:IN_YEAR]->(observed:TopicYear {year: forecast.year})
WITH forecast, CASE forecast.measure WHEN 'papers' THEN observed.paperShare
                                     WHEN topic.measure THEN observed.share END AS actual
WHERE actual IS NOT NULL
SET forecast.actualShare = actual, forecast.error = forecast.share - actual,
    forecast.covered = forecast.low <= actual <= forecast.high, forecast.scoredThrough = $dataThrough,
    forecast.settled = forecast.year IN $settled[forecast.measure]
