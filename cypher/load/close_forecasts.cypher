// Earlier forecasts stay as a ledger; those made from the same last year are superseded.
MATCH (forecast:Forecast) WHERE forecast.rttpId STARTS WITH $prefix AND NOT forecast.rttpId IN $current
SET forecast.current = false
WITH forecast WHERE forecast.dataThrough = $dataThrough
DETACH DELETE forecast
