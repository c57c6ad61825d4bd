"""Each domain's state, kept on its `Domain` node."""

import json
import time
from collections.abc import Callable
from typing import Any, TypeVar

from rttp_graph.errors import InputError
from rttp_graph.graph.connection import Graph, Row, Runner
from rttp_graph.graph.model import id_prefix
from rttp_graph.graph.schema import check_version

Result = TypeVar("Result")


def all_domains(runner: Runner) -> dict[str, Row]:
    return {row["state"]["domain"]: row["state"] for row in runner.read("read/domains")}


def domain_state(runner: Runner, domain: str) -> Row:
    """Empty for a domain that was never run."""
    return all_domains(runner).get(domain, {})


def update_domain(runner: Runner, domain: str, **properties: Any) -> None:
    runner.write("load/update_domain", prefix=id_prefix(domain), domain=domain, properties=properties)


def census(runner: Runner, domain: str) -> dict[str, int]:
    return runner.read("read/census", prefix=id_prefix(domain))[0]


def holds_results_of(graph: Graph, state: Row, stamp: str) -> bool:
    """Whether the results of this input are published, and nothing has been deleted by hand since."""
    check_version(graph)
    is_published = state.get("inputStamp") == stamp and state["complete"]
    return is_published and json.loads(state["census"]) == census(graph, state["domain"])


def published_domain(graph: Graph, domain: str | None) -> Row:
    """The state of a domain that has results. The name may be left out where there is only one."""
    check_version(graph)
    published = {name: state for name, state in all_domains(graph).items() if state.get("dataThrough")}
    if not published:
        raise InputError("The graph holds no forecasts yet. Start with `rttp demo` or `rttp run`.")
    if domain is None and len(published) == 1:
        return next(iter(published.values()))
    if domain not in published:
        problem = "There are several domains" if domain is None else f"The domain {domain!r} has no forecasts"
        raise InputError(f"{problem}. Give --domain one of: {', '.join(published)}.")
    return published[domain]


def read_whole(graph: Graph, domain: str | None, read: Callable[[Row], Result]) -> Result:
    """Give `read` the state of a published domain, and let it see one refresh only."""
    return read_between_publications(graph, lambda: read(published_domain(graph, domain)))


def read_between_publications(graph: Graph, read: Callable[[], Result]) -> Result:
    """Repeat `read` until no publication overlapped it. Neo4j itself shows readers a commit bit by bit."""
    while True:
        before = _revisions(graph)
        result = read()
        if _revisions(graph) == before:
            return result


def _revisions(graph: Graph) -> dict[str, int | None]:
    """Waits out a commit in progress. A flag that no claim backs was left by a run that died."""
    while True:
        domains = all_domains(graph)
        flagged = (name for name, state in domains.items() if state.get("publishing"))
        if not any(graph.read("load/read_claims", id=id_prefix(name)) for name in flagged):
            return {name: state.get("revision") for name, state in domains.items()}
        time.sleep(0.05)
