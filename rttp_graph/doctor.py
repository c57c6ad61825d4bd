"""Check what the product needs on this machine."""

from collections.abc import Callable
from functools import partial
from uuid import uuid4

from rttp_graph.config import Config
from rttp_graph.errors import RttpError
from rttp_graph.graph.address import configured_address
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.local.programs import find_java
from rttp_graph.graph.schema import check_version, server_version
from rttp_graph.settings import Settings
from rttp_graph.topics.embeddings import embed, encoder_name


def check_machine(config: Config) -> list[tuple[str, bool, str]]:
    """name, whether it works, and the detail or the remedy."""
    settings = [domain.settings for domain in config.domains.values()] or [Settings()]
    checks: dict[str, Callable[[], str]] = {"Java": _java, "Neo4j": _neo4j}
    checks |= {f"Encoder {name}": partial(_encoder, name) for name in map(encoder_name, settings)}
    return [(name, *_outcome(check)) for name, check in checks.items()]


def _outcome(check: Callable[[], str]) -> tuple[bool, str]:
    try:
        return True, check()
    except RttpError as error:
        return False, str(error)


def _java() -> str:
    return "not needed with NEO4J_URI" if configured_address() else str(find_java())


def _neo4j() -> str:
    with Graph() as graph:
        check_version(graph)
        return f"{server_version(graph)} at {graph.address.uri}"


def _encoder(name: str) -> str:
    # A text that no cache holds makes the model load.
    return f"{embed([uuid4().hex], name).shape[1]} dimensions"
