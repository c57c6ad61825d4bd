"""A pytest plug-in that puts the suite on Neo4j 2026.08, in Cypher 25: `bin/test -p tests.neo4j_2026`.

JAVA_HOME must name Java 21 or later.
"""

from pathlib import Path

from rttp_graph.graph.local import programs, server

_conf = server.neo4j_conf
# Fleet discovery would broadcast on the local network.
SETTINGS = "server.fleet_discovery.enabled=false\ndb.query.default_language=CYPHER_25\n"


def pytest_configure():
    server.ENTRY_POINT = "org.neo4j.server.Neo4jCommunity"
    server.neo4j_conf = lambda *ports: _conf(*ports) + SETTINGS
    programs.fetch_jars.__defaults__ = (Path(__file__).with_suffix(".sha256"),)
