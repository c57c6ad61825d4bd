// For rows known to be new, where MERGE would only cost time.
UNWIND $rows AS row
CREATE (n:$($label))
SET n = row
RETURN collect(elementId(n)) AS elements
