"""Read a domain's published results as plain rows."""

from dataclasses import dataclass

from rttp_graph.graph.connection import Graph, Row
from rttp_graph.graph.domains import read_whole
from rttp_graph.graph.model import id_prefix, id_range_end, property_name

PAGE = 20_000
PAPER_COLUMNS = (
    *("venue", "year", "session", "title", "doi", "citations"),
    *("topic_id", "placed_by", "confidence", "session_title", "session_kind"),
)
COLUMNS = {
    "topics": ("topic_id", "label", "keywords", "papers", "trend", "founded"),
    "popularity": ("topic_id", "year", "papers", "citations", "share", "score", "paper_share", "wording"),
    "forecasts": (
        *("topic_id", "year", "model", "share", "low", "high", "score"),
        *("rank", "label", "trend", "rise_chance", "data_through"),
    ),
}
# On every row, so that a table passed on alone still says what it is.
PROVENANCE = ("domain", "measure", "synthetic")


@dataclass(frozen=True)
class Published:
    state: Row
    topics: list[Row]
    """topic, years, forecasts: node properties, in the order of the coming year's rank"""

    def table(self, name: str) -> tuple[list[str], list[Row]]:
        """Columns and rows of "topics", "popularity" or "forecasts"."""
        rows = []
        for entry in self.topics:
            topic = entry["topic"]
            nodes = {"topics": [topic], "popularity": entry["years"], "forecasts": entry["forecasts"]}[name]
            for node in nodes:
                values = node | {"topicId": topic["id"], "label": topic["label"]}
                rows.append(
                    {column: values.get(property_name(column)) for column in COLUMNS[name]} | self.provenance
                )
        order = ("year", "rank", "topic_id") if name == "forecasts" else ("topic_id",)
        return [*COLUMNS[name], *PROVENANCE], sorted(rows, key=lambda row: [row[column] for column in order])

    @property
    def provenance(self) -> Row:
        return {name: self.state[name] for name in PROVENANCE}


def read_published(graph: Graph, domain: str | None) -> Published:
    return read_whole(graph, domain, lambda state: published_with(graph, state))


def published_with(graph: Graph, state: Row) -> Published:
    """For use inside `read_whole`, beside other reads."""
    return Published(state, graph.read("read/topics", prefix=id_prefix(state["domain"])))


def read_papers(graph: Graph, domain: str) -> list[list[object]]:
    """Rows of `PAPER_COLUMNS`."""
    after = prefix = id_prefix(domain)
    rows = []
    while after is not None:
        (page,) = graph.read("read/papers", prefix=prefix, after=after, end=id_range_end(prefix), limit=PAGE)
        rows += page["rows"]
        after = page["last"]
    return rows
