"""Constraints, and the version of what is stored."""

from rttp_graph.errors import RttpError
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.model import LABELS

SCHEMA_VERSION = 1
MIN_SERVER = (5, 26)


def check_version(graph: Graph) -> int | None:
    """The stored version; None in a database that we have never written."""
    version = graph.read("schema/read_version")[0]["version"]
    if version is not None and version > SCHEMA_VERSION:
        raise RttpError(
            f"This graph has schema version {version}, and this rttp-graph knows up to {SCHEMA_VERSION}. "
            "Upgrade rttp-graph."
        )
    return version


def ensure_schema(graph: Graph) -> None:
    """Without its constraint, a look-up by id scans a whole label: so verify, and stop on failure."""
    version = check_version(graph)
    if missing := _unconstrained(graph):
        _check_server(graph)
        for label in missing:
            graph.write("schema/create_constraint", label)
        if missing := _unconstrained(graph):
            raise RttpError(f"Neo4j did not create constraints for {', '.join(missing)}. Check its log.")
    if version is None:
        graph.write("schema/record_version", version=SCHEMA_VERSION)


def _unconstrained(graph: Graph) -> list[str]:
    constrained = {row["label"] for row in graph.read("schema/read_constraints")}
    return [label for label in LABELS if label not in constrained]


def server_version(graph: Graph) -> str:
    return graph.read("schema/read_server")[0]["version"]


def _check_server(graph: Graph) -> None:
    version = server_version(graph)
    if tuple(int(part) for part in version.split("-")[0].split(".")[:2]) < MIN_SERVER:
        raise RttpError(f"This server is Neo4j {version}. Use 5.26 or later, or unset NEO4J_URI.")
