"""Commands that read results."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from rttp_graph.cli.options import Domain, Format, import_lean_driver, say, say_notes

commands = Typer()


@commands.command()
def forecast(
    domain: Domain = None,
    year: Annotated[int | None, Option(help="Show this year's forecast.")] = None,
    output: Format = "table",
) -> None:
    """Print the ranked forecast, with intervals and trends."""
    import_lean_driver()
    from rttp_graph.cli.forecast_view import show_forecast
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.published import read_published

    with Graph() as graph:
        show_forecast(read_published(graph, domain), output, year)


@commands.command()
def topic(
    words: Annotated[list[str], Argument(help="Words that describe the topic, its label or its id.")],
    domain: Domain = None,
    output: Format = "table",
) -> None:
    """Find a topic by meaning, and show why it moves."""
    from rttp_graph.cli.topic_view import show_topic
    from rttp_graph.graph.connection import Graph
    from rttp_graph.report.stored import read_findings

    with Graph() as graph:
        show_topic(read_findings(graph, domain), " ".join(words), output)


def _query_names() -> list[tuple[str, str]]:
    from rttp_graph.graph.library import library

    return [(name, query.purpose) for name, query in library().items()]


@commands.command()
def query(
    text: Annotated[
        str | None,
        Argument(
            metavar="[NAME_OR_CYPHER]",
            help="Leave it out to list the shipped queries.",
            autocompletion=_query_names,
        ),
    ] = None,
    domain: Domain = None,
    parameters: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="NAME=VALUE", help="A parameter; `$NAME` in your own Cypher."),
    ] = None,
    show: Annotated[bool, Option("--show", help="Print a shipped query, to paste into Browser.")] = False,
    output: Format = "table",
) -> None:
    """Run a shipped query or your own Cypher, read-only."""
    from rttp_graph.cli.query_view import show_answer, show_library
    from rttp_graph.graph.library import find_query

    if text is None:
        show_library(output)
    elif show:
        print(find_query(text).text, end="")
    else:
        import_lean_driver()
        show_answer(text, domain, parameters or [], output)


@commands.command()
def report(
    out: Annotated[Path, Option(help="The file to write.")] = Path("report.html"), domain: Domain = None
) -> None:
    """Write the results as one HTML page, which works offline."""
    from rttp_graph.graph.connection import Graph
    from rttp_graph.report.document import write_report
    from rttp_graph.report.stored import read_findings

    with Graph() as graph:
        findings = read_findings(graph, domain)
    write_report(findings, out)
    say(f"Wrote {out}: {findings.name}, by {findings.measure}. Open it in a web browser.")


@commands.command()
def browser(
    launch: Annotated[bool, Option("--open/--no-open", help="Open it, or only print its address.")] = True,
) -> None:
    """Open Neo4j Browser, with a guide to the shipped queries."""
    from rttp_graph.cli.browser_view import show_browser

    show_browser(launch)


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
