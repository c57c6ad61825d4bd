"""Commands for the servers."""

from typing import Annotated

from typer import Option, Typer

from rttp_graph.cli.options import Format
from rttp_graph.errors import InputError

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


@commands.command()
def dagster(port: Annotated[int, Option(min=1, max=65535, help="On this machine only.")] = 3000) -> None:
    """Start Dagster's UI, schedule and sensors for this folder's rttp.toml. History is kept."""
    import os
    import socket
    import sys
    from importlib.resources import files
    from pathlib import Path

    from rttp_graph.config import load_config
    from rttp_graph.paths import home_dir

    load_config()  # a wrong file is told here, not deep in Dagster's log
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise InputError(
            f"Port {port} is taken. Dagster may be running already; if not, give --port."
        ) from None
    history = Path(os.environ.setdefault("DAGSTER_HOME", str(home_dir() / "dagster")))
    history.mkdir(parents=True, exist_ok=True)
    if not (history / "dagster.yaml").exists():
        (history / "dagster.yaml").write_bytes(files("dagster_project").joinpath("dagster.yaml").read_bytes())
    print(f"Dagster: http://127.0.0.1:{port} (Ctrl+C stops it)", flush=True)
    options = ["-m", "dagster_project.definitions", "--host", "127.0.0.1", "--port", str(port)]
    os.execv(sys.executable, [sys.executable, "-m", "dagster", "dev", *options])
