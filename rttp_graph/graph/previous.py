"""Read the published alignment back, so that a refresh can keep its topics."""

import json

import pandas as pd

from rttp_graph.graph.connection import Row
from rttp_graph.graph.reader import Reader
from rttp_graph.topics.alignment import Alignment, PreviousTopics


def alignment_columns(alignment: Alignment) -> str:
    """The names and types of an alignment's columns, which the domain's state keeps for reading it back."""
    tables = {"topics": alignment.topics, "sessions": alignment.sessions, "papers": alignment.papers}
    return json.dumps({name: table.dtypes.astype(str).to_dict() for name, table in tables.items()})


def read_previous(reader: Reader, state: Row) -> PreviousTopics | None:
    if "alignmentColumns" not in state:
        return None
    types = json.loads(state["alignmentColumns"])

    def placements(label: str, kind: str, table: str) -> pd.DataFrame:
        columns = [name for name in types[table] if name not in ("key", "topic_id", "kind")]
        found = reader.edge_table(label, kind, "Topic", columns)
        return found.rename(columns={"source": "key", "target": "topic_id"}).astype({"topic_id": "int64"})

    def typed(table: pd.DataFrame, name: str, order: str) -> pd.DataFrame:
        return table[list(types[name])].astype(types[name]).sort_values(order, ignore_index=True)

    kinds = reader.node_table("Session", ["kind"]).dropna()
    return PreviousTopics(
        topics=typed(reader.node_table("Topic", list(types["topics"])), "topics", "id"),
        sessions=typed(
            kinds.merge(placements("Session", "ALIGNED_TO", "sessions"), "left"), "sessions", "key"
        ),
        papers=typed(placements("Paper", "ABOUT", "papers"), "papers", "key"),
        next_id=state["nextTopicId"],
    )
