// What the report shows beside each topic's series, as rows in the order of the columns of `Findings`.
MATCH (topic:Topic) WHERE topic.rttpId STARTS WITH $prefix
RETURN
  COLLECT { MATCH (topic)-[near:NEAR]->(other:Topic) RETURN [topic.id, other.id, near.distance] } AS related,
  COLLECT {
    MATCH (topic)-[flow:CITES_TOPIC]->(other:Topic) RETURN [topic.id, other.id, flow.links, flow.share]
  } AS citation_flow,
  COLLECT {
    MATCH (topic)-[at:AT_VENUE]->(venue:Venue) RETURN [topic.id, venue.name, at.papers, at.share]
  } AS venues,
  COLLECT {
    MATCH (topic)-[leading:MOST_CITED]->(paper:Paper)-[:PUBLISHED_AT]->(edition:Edition)
    RETURN [topic.id, leading.rank, paper.title, edition.venue, paper.year, paper.citations, paper.doi]
  } AS leading_papers,
  COLLECT {
    UNWIND COLLECT {
      MATCH (topic)<-[:ALIGNED_TO]-(session:Session) RETURN session ORDER BY session.year DESC, session.rttpId
    }[..$sessions] AS session
    MATCH (session)<-[:HAS_SESSION]-(edition:Edition)
    RETURN [topic.id, session.year, edition.venue, session.heading,
            COLLECT { MATCH (session)<-[:PRESENTED_IN]-(paper:Paper) RETURN paper.title ORDER BY paper.title }]
  } AS newest_sessions
