// A topic that no longer exists keeps its node, for its past forecasts and its splits and merges.
MATCH (topic:Topic) WHERE topic.rttpId STARTS WITH $prefix AND NOT topic.id IN $ids
REMOVE topic:Topic, topic.trend, topic.riseChance, topic.forecastYear, topic.forecastShare, topic.forecastLow,
       topic.forecastHigh, topic.forecastScore, topic.forecastRank
SET topic:FormerTopic
WITH topic
MATCH (topic)-[edge:ABOUT|ALIGNED_TO|NEAR|CITES_TOPIC|AT_VENUE|MOST_CITED]-(other)
WHERE left(other.rttpId, size($prefix)) = $prefix
DELETE edge
