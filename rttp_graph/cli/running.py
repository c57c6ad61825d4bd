"""Commands that compute: demo, run and backtest."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from rttp_graph.cli.options import Domain, Format, NamedDomain, import_lean_driver, say, say_notes

if TYPE_CHECKING:
    from rttp_graph.config import Config
    from rttp_graph.corpus import Corpus
    from rttp_graph.pipeline.request import Request

commands = Typer()
UNCHANGED = "Nothing has changed since the last run."


@commands.command()
def demo(output: Format = "table") -> None:
    """Run the whole job on a synthetic corpus with planted trends."""
    from rttp_graph.config import load_config
    from rttp_graph.pipeline.request import DEMO_DOMAIN, project_request
    from rttp_graph.sources.demo import demo_corpus

    config = load_config()
    _run(config, DEMO_DOMAIN, demo_corpus(), project_request(config, DEMO_DOMAIN, synthetic=True))
    _show(DEMO_DOMAIN, output)


@commands.command()
def run(
    domain: NamedDomain,
    paths: Annotated[
        list[Path] | None,
        Argument(
            help="Tables, saved DBLP pages or folders: the whole corpus. Without any, rttp.toml's sources."
        ),
    ] = None,
    topics: Annotated[
        int | None, Option(help="The number of topics; by default it follows the data.")
    ] = None,
    method: Annotated[
        Literal["default", "paper"] | None, Option(help="`paper` is the method as published.")
    ] = None,
    seed: Annotated[int | None, Option(help="The same input and seed give the same results.")] = None,
    measure: Annotated[Literal["citations", "papers"] | None, Option(help="What popularity counts.")] = None,
    encoder: Annotated[str | None, Option(help="A sentence-transformers name or folder.")] = None,
    model: Annotated[str | None, Option(help="Publish another forecaster than the EPN.")] = None,
    realign: Annotated[
        bool, Option("--realign", help="Find topics afresh; those that persist keep their ids.")
    ] = False,
    replace: Annotated[
        bool, Option("--replace", help="Accept an input that deletes much of the domain.")
    ] = False,
    output: Format = "table",
) -> None:
    """Load a corpus, align its topics and forecast them."""
    import_lean_driver()
    from rttp_graph.config import load_config
    from rttp_graph.graph.model import id_prefix
    from rttp_graph.pipeline.request import project_request
    from rttp_graph.pipeline.shortcut import Shortcut

    id_prefix(domain)  # refuses a bad name before any work
    config = load_config()
    chosen = {
        "topics": topics,
        "method": method,
        "seed": seed,
        "measure": measure,
        "encoder": encoder,
        "model": model,
    }
    request = project_request(config, domain, synthetic=False, replace=replace, realign=realign, **chosen)
    if not paths:
        from rttp_graph.pipeline.sourcing import assemble_corpus, fetch_sources, source_notes

        config.domain(domain)  # names the domains that there are
        say(*source_notes(*fetch_sources(config, domain)))
        _run(config, domain, assemble_corpus(config, domain), request)
    elif (shortcut := Shortcut(paths, domain, request, config.storage)).applies():
        say(UNCHANGED)
    else:
        from rttp_graph.sources.tables import read_corpus

        shortcut.remember(_run(config, domain, read_corpus(paths), request))
    _show(domain, output)


def _run(config: "Config", domain: str, corpus: "Corpus", request: "Request") -> str:
    """Returns the input's stamp."""
    from rttp_graph.graph.connection import Graph
    from rttp_graph.pipeline.job import run_job

    say(f"{domain}: {len(corpus.papers):,} papers and {len(corpus.links):,} citation links")
    with Graph() as graph:
        outcome = run_job(graph, domain, corpus, request, config.storage)
    if not outcome.changed:
        say(UNCHANGED)
    return outcome.stamp


def _show(domain: str, output: Format) -> None:
    from rttp_graph.cli.forecast_view import show_forecast
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.domains import domain_state
    from rttp_graph.graph.published import read_published

    with Graph() as graph:
        if not domain_state(graph, domain).get("dataThrough"):
            say("The domain is empty. Its past forecasts are kept.")
            return
        show_forecast(read_published(graph, domain), output)
    address = f"Neo4j Browser: {graph.address.browser_url} (`rttp browser` opens it and shows the login)"
    (print if output == "table" else say)(address)


@commands.command()
def backtest(
    domain: Domain = None,
    models: Annotated[str | None, Option(help="Names separated by commas, or `all`.")] = None,
    origins: Annotated[int, Option(min=1, max=100, help="How many past years to forecast.")] = 5,
    study: Annotated[
        Literal["protocol", "eta", "alpha"] | None,
        Option(
            help="The paper's 70/10/20 protocol, or its study of a parameter, in place of rolling origins."
        ),
    ] = None,
    measure: Annotated[Literal["citations", "papers"] | None, Option(help="What popularity counts.")] = None,
    output: Format = "table",
) -> None:
    """Compare forecasters on a domain's past years."""
    from rttp_graph.config import load_config
    from rttp_graph.graph.connection import Graph
    from rttp_graph.output import print_rows
    from rttp_graph.pipeline.backtesting import backtest_domain

    names = [name.strip() for name in models.split(",")] if models else None
    with Graph() as graph:
        found = backtest_domain(
            graph, domain, load_config().storage, models=names, origins=origins, study=study, measure=measure
        )
    table = found.headline if output == "table" else found.table
    print_rows(list(table), table.to_dict("records"), output)
    say_notes(found.notes)
