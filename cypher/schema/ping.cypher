// Fails if the connection, the transaction or the database is gone.
RETURN true AS alive
