// Which topics cite which others most, and what part of their references that is.
WITH null AS domain, // a domain's name in quotes, or null for each domain in turn
     20 AS top // how many pairs of topics
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
UNWIND COLLECT {
  MATCH (citing:Topic {domain: d.domain})-[flow:CITES_TOPIC]->(cited:Topic) WHERE citing <> cited
  RETURN flow ORDER BY flow.links DESC, citing.id, cited.id
}[..top] AS flow
WITH d, flow, startNode(flow) AS citing, endNode(flow) AS cited
RETURN d.domain AS domain, citing.id AS citing_id, citing.label AS citing, cited.id AS cited_id,
       cited.label AS cited, flow.links AS links, round(flow.share, 4) AS share_of_references,
       d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, links DESC, citing_id, cited_id
