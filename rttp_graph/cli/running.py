"""Commands that compute: demo, run and backtest."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from rttp_graph.cli.options import Domain, Format, NamedDomain, say, say_notes

if TYPE_CHECKING:
    from rttp_graph.config import Config
    from rttp_graph.corpus import Corpus
    from rttp_graph.pipeline.run import Request

commands = Typer()


@commands.command()
def demo(output: Format = "table") -> None:
    """Run the whole job on a synthetic corpus with planted trends."""
    from rttp_graph.config import load_config
    from rttp_graph.pipeline.job import DEMO_DOMAIN, project_request
    from rttp_graph.sources.demo import demo_corpus

    config, corpus = load_config(), demo_corpus()
    _run_and_show(config, DEMO_DOMAIN, corpus, project_request(config, DEMO_DOMAIN, corpus), output)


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
    from rttp_graph.config import load_config
    from rttp_graph.graph.model import id_prefix
    from rttp_graph.pipeline.job import project_request
    from rttp_graph.sources.tables import read_corpus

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
    if paths:
        corpus = read_corpus(paths)
    else:
        from rttp_graph.pipeline.sourcing import assemble_corpus, fetch_sources, source_notes

        say(*source_notes(*fetch_sources(config, domain)))
        corpus = assemble_corpus(config, domain)
    request = project_request(config, domain, corpus, replace=replace, realign=realign, **chosen)
    _run_and_show(config, domain, corpus, request, output)


def _run_and_show(
    config: "Config", domain: str, corpus: "Corpus", request: "Request", output: Format
) -> None:
    from rttp_graph.cli.forecast_view import show_forecast
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.published import read_published
    from rttp_graph.pipeline.job import run_job

    say(f"{domain}: {len(corpus.papers):,} papers and {len(corpus.links):,} citation links")
    with Graph() as graph:
        if not run_job(graph, domain, corpus, request, config.storage):
            say("Nothing has changed since the last run.")
        if corpus.papers.empty:
            say("The domain is now empty. Its past forecasts are kept.")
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
    print_rows(list(found.table), found.table.to_dict("records"), output)
    say_notes(found.notes)
