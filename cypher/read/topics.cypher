// A domain's topics with their history and current forecasts, the largest forecast share first.
MATCH (topic:Topic) WHERE topic.rttpId STARTS WITH $prefix
RETURN properties(topic) AS topic,
       COLLECT { MATCH (topic)-[:IN_YEAR]->(y:TopicYear) RETURN properties(y) ORDER BY y.year } AS years,
       COLLECT { MATCH (topic)-[:HAS_FORECAST]->(f:Forecast {current: true}) RETURN properties(f) ORDER BY f.year }
         AS forecasts
ORDER BY topic.forecastRank, topic.id
