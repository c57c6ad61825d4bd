"""Commands that read results."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from rttp_graph.cli.options import Domain, Format, say, say_notes

commands = Typer()


@commands.command()
def forecast(
    domain: Domain = None,
    year: Annotated[int | None, Option(help="Show this year's forecast.")] = None,
    output: Format = "table",
) -> None:
    """Print the ranked forecast, with intervals and trends."""
    from rttp_graph.cli.forecast_view import show_forecast
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.published import read_published

    with Graph() as graph:
        show_forecast(read_published(graph, domain), output, year)


@commands.command()
def query(text: Annotated[str, Argument(metavar="NAME_OR_CYPHER")], output: Format = "table") -> None:
    """Run a shipped query or your own Cypher, read-only."""
    from rttp_graph.graph.connection import Graph
    from rttp_graph.output import print_rows

    with Graph() as graph:
        print_rows(*graph.query(text), output)


@commands.command()
def export(
    out: Annotated[Path, Option(help="The folder to write to.")],
    domain: Domain = None,
    kind: Annotated[Literal["csv", "parquet"], Option("--format")] = "csv",
) -> None:
    """Write the papers, topics, popularity and forecasts tables."""
    from rttp_graph.export import read_tables, write_tables
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.domains import published_domain

    with Graph() as graph:
        say(*(f"Wrote {path}" for path in write_tables(read_tables(graph, domain), out, kind)))
        say_notes(published_domain(graph, domain)["notes"])
