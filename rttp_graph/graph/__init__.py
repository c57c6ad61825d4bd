"""The one place that talks to Neo4j."""
