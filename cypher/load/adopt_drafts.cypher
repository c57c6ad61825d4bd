// New topics become visible, with the placements that were written for them beforehand.
MATCH (topic:DraftTopic) WHERE topic.rttpId STARTS WITH $prefix AND NOT topic.rttpId ENDS WITH ':replaced'
REMOVE topic:DraftTopic
SET topic:Topic
