"""Other servers, the schema, and read-only queries."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from rttp_graph.errors import RttpError
from rttp_graph.graph import schema
from rttp_graph.graph.model import LABELS
from tests.commands import cypher, rttp
from tests.pipeline.small import last_transaction


@pytest.fixture
def named_server(server, monkeypatch, tmp_path):
    """The test's server, reached as a user's own would be, from a home that has none."""
    monkeypatch.setenv("NEO4J_URI", server.address().uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.address().password)
    monkeypatch.setenv("RTTP_HOME", str(tmp_path))


def test_neo4j_uri_selects_the_server(named_server, tmp_path):
    assert rttp("query", "RETURN 1 AS one", "--format", "json").json() == [{"one": 1}]
    assert not (tmp_path / "neo4j").exists()


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("NEO4J_PASSWORD", "s3cret-but-wrong", "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ("NEO4J_DATABASE", "absent", "Check NEO4J_DATABASE"),
        ("NEO4J_URI", "bolt://127.0.0.1:{closed}", "cannot be reached"),
        ("NEO4J_URI", "http://127.0.0.1:{closed}", "like bolt://"),
        ("NEO4J_URI", "bolt://127.0.0.1:port", "like bolt://"),
        ("NEO4J_URI", "bolt://neo4j:s3cret@127.0.0.1:{closed}", "Move it to NEO4J_USERNAME"),
    ],
)
def test_a_wrong_setting_gives_one_line_with_the_remedy(named_server, monkeypatch, name, value, remedy):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv(name, value.format(closed=reserved.getsockname()[1]))
        (line,) = rttp("forecast", fails=True).err.splitlines()
    assert remedy in line
    assert "s3cret" not in line


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (:Written)",
        "MERGE (n:RttpSchema) SET n.version = 9",
        "CALL () { CREATE (:Written) } IN TRANSACTIONS",
        "CALL db.createLabel('Written')",
        "CREATE INDEX FOR (n:Written) ON (n.x)",
        "CREATE USER written SET PASSWORD 'long-enough'",
    ],
)
def test_query_cannot_write(graph, text):
    before = last_transaction(graph)
    rttp("query", text, fails=True)
    assert last_transaction(graph) == before
    assert cypher(graph, "SHOW USERS YIELD user") == [{"user": "neo4j"}]


def test_constraints_are_created_and_verified(graph, monkeypatch):
    schema.ensure_schema(graph)
    constraints = cypher(graph, "SHOW CONSTRAINTS YIELD name, labelsOrTypes")
    assert {row["labelsOrTypes"][0] for row in constraints} == set(LABELS)
    cypher(graph, f"DROP CONSTRAINT {constraints[0]['name']}")
    with monkeypatch.context() as patch, pytest.raises(RttpError, match="did not create constraints"):
        patch.setattr(graph, "write", lambda *_: [])
        schema.ensure_schema(graph)
    schema.ensure_schema(graph)
    assert len(cypher(graph, "SHOW CONSTRAINTS")) == len(LABELS)


def test_several_first_runs_can_create_the_schema_together(graph):
    for row in cypher(graph, "SHOW CONSTRAINTS YIELD name"):
        cypher(graph, f"DROP CONSTRAINT {row['name']}")
    cypher(graph, "MATCH (schema:RttpSchema) DELETE schema")
    with ThreadPoolExecutor() as pool:
        list(pool.map(schema.ensure_schema, [graph] * 3))
    assert len(cypher(graph, "SHOW CONSTRAINTS")) == len(LABELS)
    assert cypher(graph, "MATCH (schema:RttpSchema) RETURN schema.version AS version") == [{"version": 1}]


def test_a_graph_from_a_newer_version_is_refused(graph, tmp_path):
    (tmp_path / "papers.csv").write_text("venue,year,title\nV,2020,A title\n")
    schema.ensure_schema(graph)
    graph.write("schema/record_version", version=schema.SCHEMA_VERSION + 1)
    try:
        for command in (["forecast"], ["status"], ["run", tmp_path, "--domain", "x"]):
            assert "Upgrade rttp-graph" in rttp(*command, fails=True).err
    finally:
        graph.write("schema/record_version", version=schema.SCHEMA_VERSION)
