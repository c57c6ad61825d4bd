// What a domain holds, counted from node degrees, so that no relationship is read.
CALL () {
  MATCH (p:Paper) WHERE p.rttpId STARTS WITH $prefix
  RETURN count(p) AS papers, sum(COUNT { (p)-[:CITES]->() }) AS links,
         sum(COUNT { (p)-[:PUBLISHED_AT|PRESENTED_IN]->() }) AS appearances
}
CALL () {
  MATCH (t:Topic) WHERE t.rttpId STARTS WITH $prefix
  RETURN count(t) AS topics, sum(COUNT { (t)<-[:ABOUT]-() }) AS placed
}
RETURN papers, links, appearances, topics, placed,
       COUNT { MATCH (n:Venue) WHERE n.rttpId STARTS WITH $prefix } AS venues,
       COUNT { MATCH (n:Edition) WHERE n.rttpId STARTS WITH $prefix } AS editions,
       COUNT { MATCH (n:Session) WHERE n.rttpId STARTS WITH $prefix } AS sessions,
       COUNT { MATCH (n:Word) WHERE n.rttpId STARTS WITH $prefix } AS words,
       COUNT { MATCH (n:DraftTopic) WHERE n.rttpId STARTS WITH $prefix } AS drafts,
       COUNT { MATCH (n:TopicYear) WHERE n.rttpId STARTS WITH $prefix } AS topicYears,
       COUNT { MATCH (n:Forecast) WHERE n.rttpId STARTS WITH $prefix } AS forecasts
