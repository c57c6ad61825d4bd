// Every domain that the product has written, with its state.
MATCH (domain:Domain) WHERE domain.rttpId ENDS WITH ':domain'
RETURN properties(domain) AS state
ORDER BY domain.domain
