// One page of a domain's papers, as the export lists them.
MATCH (paper:Paper) WHERE $after < paper.rttpId < $end
WITH paper ORDER BY paper.rttpId LIMIT $limit
OPTIONAL MATCH (paper)-[:PUBLISHED_AT]->(edition:Edition)
OPTIONAL MATCH (paper)-[:PRESENTED_IN]->(session:Session)
OPTIONAL MATCH (paper)-[about:ABOUT]->(topic:Topic) WHERE left(topic.rttpId, size($prefix)) = $prefix
RETURN max(paper.rttpId) AS last,
       collect([edition.venue, paper.year, session.heading, paper.title, paper.doi, paper.citations,
                topic.id, about.placedBy, about.confidence, session.title, session.kind]) AS rows
