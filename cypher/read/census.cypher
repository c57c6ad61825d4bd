// What a domain holds, counted from node degrees, so that no relationship is read.
CALL () {
  MATCH (p:Paper) WHERE p.rttpId STARTS WITH $prefix
  RETURN count(p) AS papers, sum(COUNT { (p)-[:CITES]->() }) AS links, sum(COUNT { (p)-[:ABOUT]->() }) AS placed,
         sum(COUNT { (p)-[:PUBLISHED_AT|PRESENTED_IN]->() }) AS appearances
}
RETURN papers, links, placed, appearances,
       COUNT { MATCH (n:Venue) WHERE n.rttpId STARTS WITH $prefix } AS venues,
       COUNT { MATCH (n:Edition) WHERE n.rttpId STARTS WITH $prefix } AS editions,
       COUNT { MATCH (n:Session) WHERE n.rttpId STARTS WITH $prefix } AS sessions,
       COUNT { MATCH (n:Word) WHERE n.rttpId STARTS WITH $prefix } AS words,
       COUNT { MATCH (n:Topic) WHERE n.rttpId STARTS WITH $prefix } AS topics,
       COUNT { MATCH (n:TopicYear) WHERE n.rttpId STARTS WITH $prefix } AS topicYears,
       COUNT { MATCH (n:Forecast) WHERE n.rttpId STARTS WITH $prefix } AS forecasts
