"""Align sessions into topics and place papers in them. No I/O to Neo4j."""
