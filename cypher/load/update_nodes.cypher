// Each row is an element id and the properties that changed.
UNWIND $rows AS row
MATCH (n:$($label)) WHERE elementId(n) = row[0]
SET n += row[1]
