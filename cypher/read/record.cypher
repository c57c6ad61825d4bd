// A domain's editions, backtest and scored forecasts, as rows in the order of the columns of `Findings`.
RETURN
  COLLECT {
    MATCH (e:Edition) WHERE e.rttpId STARTS WITH $prefix
    RETURN [e.venue, e.year, e.papers, e.papersInSessions, e.papersCounted]
  } AS editions,
  COLLECT {
    MATCH (s:ModelSkill) WHERE s.rttpId STARTS WITH $prefix
    RETURN [s.model, s.origins, s.rmse, s.relativeRmse, s.coverage]
  } AS skill,
  COLLECT {
    MATCH (f:Forecast) WHERE f.rttpId STARTS WITH $prefix AND f.actualShare IS NOT NULL
    RETURN [f.topicId, f.year, f.dataThrough, f.model, f.share, f.low, f.high, f.actualShare]
  } AS track_record
