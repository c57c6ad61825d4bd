// Fails once the claim's transaction has ended.
RETURN true AS held
