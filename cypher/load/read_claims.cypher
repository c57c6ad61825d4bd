// Who holds or waits for a domain, the holder first.
SHOW TRANSACTIONS YIELD metaData, startTime
WHERE metaData.rttpClaim = $id
RETURN metaData.holder AS holder, startTime
ORDER BY startTime
