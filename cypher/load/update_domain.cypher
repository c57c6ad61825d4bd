MERGE (domain:Domain {rttpId: $prefix + 'domain'})
SET domain += $properties, domain.domain = $domain, domain.name = $domain
