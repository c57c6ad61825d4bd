MATCH (draft:DraftTopic) WHERE draft.rttpId STARTS WITH $prefix
DETACH DELETE draft
