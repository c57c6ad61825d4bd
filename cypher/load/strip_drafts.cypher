// Some of the drafts' placements: all of them might not fit in one transaction.
MATCH (draft:DraftTopic) WHERE draft.rttpId STARTS WITH $prefix
WITH draft
MATCH (draft)<-[edge]-()
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS removed
