"""Commands for the servers."""

from typer import Typer

from rttp_graph.cli.options import Format

commands = Typer()


@commands.command()
def up() -> None:
    """Start the private Neo4j, or check the one that NEO4J_URI names."""
    from rttp_graph.graph.address import configured_address, find_address

    address = find_address()
    if configured_address():
        from rttp_graph.graph.connection import Graph

        Graph(address).close()
    print(f"Neo4j is running at {address.uri}\nNeo4j Browser: {address.browser_url}")


@commands.command()
def down() -> None:
    """Stop the private Neo4j. Its data stays."""
    from rttp_graph.graph.local.server import LocalServer

    print("Neo4j has stopped." if LocalServer().stop() else "The private Neo4j was not running.")


@commands.command()
def status(output: Format = "table") -> None:
    """Show the server, its domains, and the editions that lack sessions."""
    from rttp_graph.cli.status_view import show_status

    show_status(output)
