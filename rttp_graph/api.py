"""The Python API: data frames in, data frames and charts out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd
from plotly.graph_objects import Figure

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.report import charts, lookup
from rttp_graph.report.findings import Findings, findings_of
from rttp_graph.settings import Settings

if TYPE_CHECKING:
    from rttp_graph.graph.connection import Row

Place = str | os.PathLike[str]
Papers: TypeAlias = pd.DataFrame | Corpus | Place | Iterable[Place]
PAPER_TYPES = {"venue": str, "year": "int64", "session": "string", "title": str, "doi": "string"} | {
    "citations": "Int64",
    "topic_id": "Int64",
    "placed_by": "string",
    "confidence": float,
}


@dataclass(frozen=True, eq=False)
class Field(Findings):
    """A domain's results. Its tables are pandas frames, and its charts are Plotly figures.

    Wherever a method takes a topic, give its id, its label, or words that describe it.
    """

    papers: pd.DataFrame = field(repr=False)

    def search(self, words: str) -> pd.DataFrame:
        """Every topic, the closest in meaning to `words` first."""
        return lookup.search(self, words)

    def plot_forecast(self, top: int = charts.RANKED) -> Figure:
        """The coming year's ranking, with 80% ranges."""
        if top < 1:
            raise InputError(f"top cannot be {top}. Give 1 or more.")
        return Figure(charts.ranking(self, top))

    def plot_topic(self, topic: int | str) -> Figure:
        """One topic's history and forecast."""
        return Figure(charts.history(self, lookup.find_topics(self, topic)[0]))

    def plot_shares(self) -> Figure:
        """Every topic's share, year by year."""
        return Figure(charts.shares(self))

    def plot_map(self) -> Figure:
        """Each topic joined to those nearest in meaning."""
        return Figure(charts.topic_map(self))

    def plot_venues(self) -> Figure:
        """Each topic's part of each venue's papers."""
        return Figure(charts.venues(self))

    def plot_backtest(self) -> Figure:
        """The model's error on past years, beside the baselines'."""
        return Figure(charts.backtest(self))

    def save_report(self, path: Place) -> None:
        """Write the page that `rttp report` writes."""
        from rttp_graph.report.document import write_report

        write_report(self, Path(path))


def analyze(
    papers: Papers, citations: pd.DataFrame | None = None, *, domain: str = "my field", **settings: Any
) -> Field:
    """Align and forecast in memory, with no server. `settings` are those of `Settings`, such as `topics=20`.

    `papers` is a frame with the columns of a papers table, or one or more paths as `rttp run` takes them.
    """
    from rttp_graph.forecasting.forecast import forecast
    from rttp_graph.forecasting.models import published_name
    from rttp_graph.forecasting.popularity import popularity
    from rttp_graph.pipeline.request import override
    from rttp_graph.results import Results
    from rttp_graph.topics.align import align
    from rttp_graph.topics.embeddings import encoder_name

    corpus, chosen = _corpus(papers, citations), override(Settings(), **settings)
    measure = corpus.measure(chosen.measure)
    published_name(chosen)  # refuses an unknown model before any work
    alignment = align(corpus, chosen)
    outlook = forecast(corpus, alignment, chosen)
    results = Results(corpus, alignment, popularity(corpus, alignment, measure), outlook)
    placed = corpus.papers.join(alignment.papers.drop(columns="key"))
    return _field(findings_of(results, domain, encoder_name(chosen)), placed)


def run(
    papers: Papers,
    citations: pd.DataFrame | None = None,
    *,
    domain: str,
    replace: bool = False,
    realign: bool = False,
    **settings: Any,
) -> Field:
    """Do what `rttp run` does: store the domain's whole corpus and its results in the graph."""
    from rttp_graph.config import load_config
    from rttp_graph.graph.connection import Graph
    from rttp_graph.pipeline.job import run_job
    from rttp_graph.pipeline.request import project_request

    corpus, config = _corpus(papers, citations), load_config()
    request = project_request(
        config, domain, synthetic=corpus.synthetic, replace=replace, realign=realign, **settings
    )
    with Graph() as graph:
        run_job(graph, domain, corpus, request, config.storage)
    return load(domain)


def load(domain: str | None = None) -> Field:
    """A domain's results from the graph. The name may be left out where there is only one."""
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.domains import read_whole
    from rttp_graph.graph.published import PAPER_COLUMNS, read_papers
    from rttp_graph.report.stored import findings_with

    def read(state: "Row") -> Field:
        papers = pd.DataFrame(read_papers(graph, state["domain"]), columns=PAPER_COLUMNS)
        return _field(findings_with(graph, state), papers)

    with Graph() as graph:
        return read_whole(graph, domain, read)


def query(name_or_cypher: str, /, domain: str | None = None, **parameters: Any) -> pd.DataFrame:
    """A shipped query or your own Cypher, read-only."""
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.library import answer

    with Graph() as graph:
        found = answer(graph, name_or_cypher, domain, parameters)
    return pd.DataFrame(found.rows, columns=found.columns)


def _corpus(papers: Papers, citations: pd.DataFrame | None) -> Corpus:
    from rttp_graph.sources.tables import corpus_from_frames, read_corpus

    if not isinstance(citations, pd.DataFrame | None) or (
        citations is not None and not isinstance(papers, pd.DataFrame)
    ):
        raise InputError("Give papers and citations as two data frames, or as one list of paths.")
    if isinstance(papers, pd.DataFrame):
        corpus = corpus_from_frames(papers, citations)
    elif isinstance(papers, Corpus):
        corpus = papers
    else:
        corpus = read_corpus(map(Path, [papers] if isinstance(papers, str | os.PathLike) else papers))
    if corpus.papers.empty:
        raise InputError("The input holds no papers. Give a table with the columns venue, year and title.")
    return corpus


def _field(findings: Findings, papers: pd.DataFrame) -> Field:
    table = papers[list(PAPER_TYPES)].astype(PAPER_TYPES)
    for name in ("session", "doi", "placed_by"):
        table[name] = table[name].replace("", pd.NA)
    table = table.sort_values(["venue", "year", "session", "title", "doi"], ignore_index=True)
    return Field(**vars(findings), papers=table)
