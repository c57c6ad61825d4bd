"""A domain's results as data frames, the same whether they come from the graph or from memory."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from rttp_graph.output import domain_title

if TYPE_CHECKING:
    from rttp_graph.results import Results

NEWEST_SESSIONS = 6
INT, OPTIONAL_INT = "int64", "Int64"
_FORECAST = {"year": INT, "rank": INT, "share": float, "low": float, "high": float, "rise_chance": float}
# Each table's columns with their types, and its order.
TABLES: dict[str, tuple[dict[str, Any], list[str]]] = {
    "topics": (
        {"topic_id": INT, "label": str, "trend": str, **_FORECAST, "base_share": float}
        | {"yearly_change": float, "papers": INT, "keywords": object, "headings": object},
        ["rank"],
    ),
    "popularity": (
        {"topic_id": INT, "year": INT, "papers": INT, "citations": OPTIONAL_INT, "score": OPTIONAL_INT}
        | {"share": float, "paper_share": float, "wording": "string"},
        ["topic_id", "year"],
    ),
    "forecasts": ({"topic_id": INT, "model": str, **_FORECAST, "score": float}, ["year", "rank"]),
    "related": (
        {"topic_id": INT, "related_id": INT, "distance": float},
        ["topic_id", "distance", "related_id"],
    ),
    "citation_flow": (
        {"citing_id": INT, "cited_id": INT, "links": INT, "share": float},
        ["citing_id", "cited_id"],
    ),
    "venues": ({"topic_id": INT, "venue": str, "papers": INT, "share": float}, ["venue", "topic_id"]),
    "leading_papers": (
        {"topic_id": INT, "rank": INT, "title": str, "venue": str, "year": INT}
        | {"citations": OPTIONAL_INT, "doi": "string"},
        ["topic_id", "rank"],
    ),
    "newest_sessions": (
        {"topic_id": INT, "year": INT, "venue": str, "heading": str, "titles": object},
        ["topic_id", "year", "venue", "heading"],
    ),
    "editions": (
        {"venue": str, "year": INT, "papers": INT, "papers_in_sessions": INT, "papers_counted": INT},
        ["venue", "year"],
    ),
    "skill": (
        {"model": str, "origins": INT, "rmse": float, "relative_rmse": float, "coverage": float},
        ["rmse", "model"],
    ),
    "track_record": (
        {"topic_id": INT, "year": INT, "data_through": INT, "model": str}
        | {"share": float, "low": float, "high": float, "actual_share": float},
        ["year", "data_through", "topic_id"],
    ),
}


@dataclass(frozen=True, eq=False)
class Findings:
    """The tables have the columns that `TABLES` lists."""

    domain: str
    measure: str
    synthetic: bool
    model: str
    data_through: int
    encoder: str = field(repr=False)
    notes: list[str] = field(repr=False)
    topics: pd.DataFrame = field(repr=False)
    popularity: pd.DataFrame = field(repr=False)
    forecasts: pd.DataFrame = field(repr=False)
    related: pd.DataFrame = field(repr=False)
    citation_flow: pd.DataFrame = field(repr=False)
    venues: pd.DataFrame = field(repr=False)
    leading_papers: pd.DataFrame = field(repr=False)
    newest_sessions: pd.DataFrame = field(repr=False)
    editions: pd.DataFrame = field(repr=False)
    skill: pd.DataFrame = field(repr=False)
    track_record: pd.DataFrame = field(repr=False)

    @property
    def name(self) -> str:
        return domain_title(self.domain, self.synthetic)

    def topic(self, topic_id: int) -> Any:
        """Its row of `topics`, as a named tuple."""
        return next(self.topics[self.topics.topic_id == topic_id].itertuples())


def assemble(tables: dict[str, pd.DataFrame], **about: Any) -> Findings:
    """Give the tables their types and order. Those that travel alone say what they are on every row."""
    typed = {
        name: tables[name][list(types)].astype(types).sort_values(order, kind="stable", ignore_index=True)
        for name, (types, order) in TABLES.items()
    }
    labels = typed["topics"].set_index("topic_id").label
    for name in ("popularity", "forecasts"):
        typed[name].insert(1, "label", typed[name].topic_id.map(labels))
    for name in ("topics", "popularity", "forecasts"):
        typed[name] = typed[name].assign(measure=about["measure"], synthetic=about["synthetic"])
    return Findings(**about, **typed)


def findings_of(results: "Results", domain: str, encoder: str) -> Findings:
    corpus, alignment, outlook = results.corpus, results.alignment, results.outlook
    papers = corpus.papers.assign(doi=corpus.papers.doi.where(corpus.papers.doi != ""))
    tables = {
        "topics": results.topics()
        .rename(columns={"id": "topic_id"})
        .rename(columns=lambda name: name.removeprefix("forecast_")),
        "popularity": results.popularity.merge(alignment.wording, "left", ["topic_id", "year"]),
        "forecasts": outlook.forecasts,
        "related": alignment.near.rename(columns={"source": "topic_id", "target": "related_id"}),
        "citation_flow": results.citation_flow().rename(
            columns={"source": "citing_id", "target": "cited_id"}
        ),
        "venues": results.topics_by_venue(),
        "leading_papers": results.leading_papers().merge(papers, on="key"),
        "newest_sessions": _newest_sessions(results),
        "editions": corpus.editions,
        "skill": outlook.skill,
        "track_record": pd.DataFrame(columns=list(TABLES["track_record"][0])),
    }
    return assemble(
        tables,
        domain=domain,
        measure=outlook.measure,
        synthetic=corpus.synthetic,
        model=outlook.model,
        data_through=outlook.data_through,
        encoder=encoder,
        notes=results.notes,
    )


def _newest_sessions(results: "Results") -> pd.DataFrame:
    sessions = results.corpus.sessions.merge(results.alignment.sessions[["key", "topic_id"]].dropna())
    ordered = sessions.sort_values(["year", "key"], ascending=[False, True])
    newest, papers = ordered.groupby("topic_id").head(NEWEST_SESSIONS), results.corpus.papers
    titles = papers[papers.session_key.isin(newest.key)].groupby("session_key").title.apply(list)
    return newest.assign(titles=[sorted(titles[key]) for key in newest.key])
