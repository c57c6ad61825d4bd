// Undoing a merge brings a topic's id back.
MATCH (topic:FormerTopic) WHERE topic.rttpId STARTS WITH $prefix AND topic.id IN $ids
REMOVE topic:FormerTopic
SET topic:Topic
WITH topic
MATCH (topic)-[merged:MERGED_INTO]->()
DELETE merged
