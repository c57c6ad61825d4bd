// How refreshes have split and merged topics.
WITH null AS domain // a domain's name in quotes, or null for each domain in turn
MATCH (d:Domain) WHERE d.dataThrough IS NOT NULL AND d.domain = coalesce(domain, d.domain)
MATCH (old:Topic|FormerTopic {domain: d.domain})-[change:SPLIT_INTO|MERGED_INTO]->(new)
RETURN d.domain AS domain, change.dataThrough AS data_through, old.id AS old_id, old.label AS old_label,
       CASE type(change) WHEN 'SPLIT_INTO' THEN 'split' ELSE 'merge' END AS kind,
       new.id AS new_id, new.label AS new_label, change.papers AS papers,
       d.measure AS measure, d.synthetic AS synthetic
ORDER BY domain, data_through DESC, old_id, new_id
