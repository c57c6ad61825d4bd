"""Forecast topic popularity and measure how well that works. No I/O to Neo4j."""
