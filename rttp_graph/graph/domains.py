"""Each domain's state, kept on its `Domain` node."""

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
    """Give `read` the domain's state, and repeat it if a refresh published meanwhile."""
    state = published_domain(graph, domain)
    while True:
        result = read(state)
        latest = published_domain(graph, state["domain"])
        if latest["revision"] == state["revision"]:
            return result
        state = latest
