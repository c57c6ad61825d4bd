"""One writer a domain."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from rttp_graph.errors import TransientError
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.model import id_prefix
from rttp_graph.graph.statements import statement
from rttp_graph.progress import stderr


@contextmanager
def claim(graph: Graph, domain: str) -> Iterator[None]:
    """Wait for the domain, and hold it.

    The claim is a lock inside a transaction that never commits. It therefore leaves nothing in the graph,
    and lapses as soon as its holder's connection does.
    """
    key = id_prefix(domain)
    for row in graph.read("load/read_claims", id=key)[:1]:
        stderr.print(f"Waiting for {row['holder']}, which is writing the domain {domain!r}.")
    metadata = {"rttpClaim": key, "holder": f"process {os.getpid()} on {socket.gethostname()}"}
    session = graph.session()
    try:
        with graph.explained():
            holder = session.begin_transaction(metadata, timeout=0)
            holder.run(statement("load/claim_domain"), id=key).consume()
        graph.before_write = partial(_confirm, holder, threading.Lock(), domain)
        yield
    finally:
        graph.before_write = lambda: None
        with suppress(DriverError, Neo4jError):
            session.close()


def _confirm(holder: neo4j.Transaction, turn: threading.Lock, domain: str) -> None:
    """If the claim's connection was lost, another run may hold the domain by now."""
    try:
        with turn:
            holder.run(statement("schema/ping")).consume()
    except (DriverError, Neo4jError):
        raise TransientError(
            f"The connection to Neo4j broke while writing {domain!r}. Run it again."
        ) from None
