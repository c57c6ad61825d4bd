"""What `rttp status` shows."""

from collections.abc import Callable

from rttp_graph.cli.options import say
from rttp_graph.config import load_config
from rttp_graph.graph.address import configured_address
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.domains import all_domains
from rttp_graph.graph.local.server import LocalServer
from rttp_graph.graph.model import property_name
from rttp_graph.graph.schema import check_version, server_version
from rttp_graph.output import Format, print_rows, printable

COLUMNS = ["domain", "papers", "links", "data_through", "measure", "method", "model", "synthetic", "complete"]


def show_status(output: Format) -> None:
    """Never starts a server."""
    tell = print if output == "table" else say
    server = LocalServer()
    address = configured_address() or server.address()
    states = {}
    if address is None:
        tell(f"Neo4j is not running. `rttp up` starts it, with the data in {server.folder}.")
    else:
        with Graph(address) as graph:
            check_version(graph)
            tell(f"Neo4j {server_version(graph)} is running at {address.uri}")
            states = all_domains(graph)
        tell(f"Neo4j Browser: {address.browser_url}")
        if not configured_address():
            tell(f"User neo4j; the password is in {server.password_file}")
    rows = [{column: state.get(property_name(column)) for column in COLUMNS} for state in states.values()]
    if rows or output != "table":
        print_rows(COLUMNS, rows, output)
    _tell_missing_sessions(tell)


def _tell_missing_sessions(tell: Callable[[str], None]) -> None:
    config = load_config()
    for name, domain in config.domains.items():
        if not domain.venues:
            continue
        from rttp_graph.sources.harvest import missing_sessions
        from rttp_graph.storage import domain_folder

        missing = missing_sessions(domain, domain_folder(config.storage, name))
        if len(missing):
            tell(printable(f"{name}: these editions lack sessions. Save each page in {domain.pages_folder}"))
        for edition in missing.itertuples():
            tell(printable(f"  {edition.venue} {edition.year}  {edition.url}"))
