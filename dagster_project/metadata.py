"""What each materialization shows: counts, and a top-ten table."""

import re
from typing import Any

import dagster as dg
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.graph.published import read_published
from rttp_graph.pipeline.run import Run
from rttp_graph.pipeline.stages import Popularity
from rttp_graph.topics.alignment import Alignment


def stage_metadata(stage: str, run: Run, corpus: Corpus) -> dict[str, Any]:
    shared = {"synthetic": corpus.synthetic}
    if corpus.papers.empty:
        return shared | {"dagster/row_count": 0}
    count, table = _ranked(stage, run, corpus)
    return shared | {"dagster/row_count": count, "top_ten": dg.MetadataValue.md(_markdown(table.head(10)))}


def _ranked(stage: str, run: Run, corpus: Corpus) -> tuple[int, pd.DataFrame]:
    papers = corpus.papers
    match stage:
        case "venues":
            venues = papers.groupby("venue", as_index=False).agg(
                editions=("year", "nunique"), papers=("key", "size")
            )
            return len(venues), venues.nlargest(10, "papers")
        case "sessions":
            return len(corpus.sessions), corpus.sessions.nlargest(10, "papers").drop(columns="key")
        case "papers":
            return len(papers), papers.nlargest(10, "citations")[["title", "venue", "year", "citations"]]
        case "citations":
            cited = papers.assign(links=papers.key.map(corpus.links.cited.value_counts())).dropna(
                subset="links"
            )
            return len(corpus.links), cited.sort_values("links", ascending=False)[["title", "year", "links"]]
    state = run.state()
    if state["complete"]:
        published = read_published(run.graph, run.domain)
        columns, rows = published.table(stage)
        table = pd.DataFrame(rows, columns=columns)
        labels = {entry["topic"]["id"]: entry["topic"]["label"] for entry in published.topics}
    else:
        alignment = run.fetch("topics", Alignment, state["inputStamp"])
        labels = dict(zip(alignment.topics.id, alignment.topics.label, strict=True))
        table = alignment.papers.topic_id.value_counts().reset_index(name="papers")
        if stage == "popularity":
            table = run.fetch("popularity", Popularity, state["inputStamp"]).table
    table = table.assign(topic=table.topic_id.map(labels))
    if stage == "forecasts":
        return len(table), table[["year", "rank", "topic", "share", "low", "high", "trend", "measure"]]
    if stage == "popularity":
        latest = table.sort_values(["year", "share"], ascending=False)
        return len(table), latest[["year", "topic", "papers", "citations", "share"]]
    return len(labels), table.sort_values("papers", ascending=False)[["topic_id", "topic", "papers"]]


def _markdown(table: pd.DataFrame) -> str:
    rows = [list(table), *table.astype(object).to_numpy().tolist()]
    header, *body = ("| " + " | ".join(map(_cell, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * table.shape[1] + "|", *body])


def _cell(value: object) -> str:
    """Escaped, so that a title stays text."""
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.3f}"
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(value).split()))
