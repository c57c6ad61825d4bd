"""What Cypher computes for the method: word weights and yearly popularity."""

import pandas as pd

from rttp_graph.graph.reader import BATCH, Reader
from rttp_graph.settings import Measure
from rttp_graph.topics.alignment import Alignment

POPULARITY_TYPES = {
    "topic_id": "int64",
    "year": "int64",
    "papers": "int64",
    "citations": "Int64",
    "score": "Int64",
    "share": "float64",
    "paper_share": "float64",
}


class GraphLexicon:
    """A `Lexicon` over the domain's `Word` nodes."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def idf(self) -> pd.Series:
        words = self._reader.node_table("Word", ["idf"])
        return words.set_index("key").rename_axis("word").idf.astype(float).sort_index()

    def shared_weights(self, pairs: pd.DataFrame | None = None) -> pd.DataFrame:
        runner, sessions = self._reader.runner, self._reader.nodes("Session")
        if pairs is None:
            pages = runner.read("compute/shared_weights_all", prefix=self._reader.prefix)
        else:
            a, b = (sessions.elements[sessions.positions(keys)].tolist() for keys in (pairs.a, pairs.b))
            pages = [
                runner.read("compute/shared_weights", a=a[at : at + BATCH], b=b[at : at + BATCH])[0]
                for at in range(0, max(len(a), 1), BATCH)
            ]
        weights = pd.concat(map(pd.DataFrame, pages)).astype({"weight": float})
        for end in "ab":
            weights[end] = sessions.keys[sessions.find(weights[end].tolist())]
        # The order of a sum depends on the store's history, and its last digits must not decide a tie.
        return weights.round({"weight": 12}).sort_values(["a", "b"], ignore_index=True)


def sum_popularity(reader: Reader, alignment: Alignment, measure: Measure) -> pd.DataFrame:
    papers, placed = reader.nodes("Paper"), alignment.papers
    elements = papers.elements[papers.positions(placed.key)]
    topics = [
        {"id": int(topic_id), "papers": elements[rows].tolist()}
        for topic_id, rows in placed.groupby("topic_id").indices.items()
    ]
    rows = reader.runner.read(
        "compute/popularity", topics=topics, ids=alignment.topics.id.tolist(), measure=measure
    )
    return pd.DataFrame(rows, columns=list(POPULARITY_TYPES)).astype(POPULARITY_TYPES)
