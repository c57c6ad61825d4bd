// Each draft takes over from the node that has its id: labels, properties, and all relationships but our
// placements, whoever wrote them. That node is left as a draft, to be discarded.
MATCH (draft:DraftTopic) WHERE draft.rttpId STARTS WITH $prefix
CALL (draft) {
  MATCH (old:Topic {rttpId: draft.rttpId}) RETURN old
  UNION
  MATCH (old:FormerTopic {rttpId: draft.rttpId}) RETURN old
}
WITH collect({old: old, draft: draft, labels: labels(old), properties: properties(old)}) AS pairs
CALL (pairs) {
  UNWIND pairs AS pair
  WITH pair.old AS old, pair.draft AS draft
  MATCH (old)-[edge]->(other)
  CREATE (draft)-[copy:$(type(edge))]->(other)
  SET copy = properties(edge)
  DELETE edge
}
CALL (pairs) {
  UNWIND pairs AS pair
  WITH pair.old AS old, pair.draft AS draft
  MATCH (old)<-[edge]-(other)
  WHERE NOT (type(edge) IN ['ABOUT', 'ALIGNED_TO'] AND coalesce(left(other.rttpId, size($prefix)) = $prefix, false))
  CREATE (draft)<-[copy:$(type(edge))]-(other)
  SET copy = properties(edge)
  DELETE edge
}
UNWIND pairs AS pair
WITH pair, pair.old AS old, pair.draft AS draft
REMOVE old:$(pair.labels), draft:DraftTopic
SET old = {rttpId: pair.properties.rttpId + ':replaced', domain: pair.properties.domain}, old:DraftTopic
SET draft = pair.properties, draft:$(pair.labels)
