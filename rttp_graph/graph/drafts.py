"""Keep the publishing transaction small: write placements ahead of it, to nodes that no reader asks for."""

import pandas as pd

from rttp_graph.graph.connection import Runner
from rttp_graph.graph.mirror import WRITE_BATCH, EdgeChanges, Mirror
from rttp_graph.topics.alignment import Alignment

MOST_CHANGES = 150_000
"""Of placements in one transaction; a million exhaust the default heap"""


def draft_placements(mirror: Mirror, alignment: Alignment) -> list[EdgeChanges]:
    """Write new topics as drafts, and return the changes that are left for the published ones.

    Where those would be too many, every topic gets a draft, which replaces its node at publication.
    """
    discard_drafts(mirror.runner, mirror.prefix)
    published = set(map(int, mirror.nodes("Topic").keys))
    placements = {
        ("Session", "ALIGNED_TO"): _placed(alignment.sessions.drop(columns="kind")),
        ("Paper", "ABOUT"): _placed(alignment.papers),
    }
    drafted = set(alignment.topics.id) - published
    changes = [
        mirror.compare_edges(*start, "Topic", rows[rows.topic_id.isin(published)])
        for start, rows in placements.items()
    ]
    if sum(map(len, changes)) > MOST_CHANGES:
        drafted, changes = drafted | published, []
    mirror.set_nodes("DraftTopic", pd.DataFrame({"key": sorted(drafted)}))
    for start, rows in placements.items():
        mirror.set_edges(*start, "DraftTopic", rows[rows.topic_id.isin(drafted)])
    return changes


def discard_drafts(runner: Runner, prefix: str) -> None:
    """Those of a run that died, and the nodes that drafts have replaced."""
    while runner.write("load/strip_drafts", prefix=prefix, limit=WRITE_BATCH)[0]["removed"]:
        pass
    runner.write("load/delete_drafts", prefix=prefix)


def _placed(table: pd.DataFrame) -> pd.DataFrame:
    columns = ["key", "topic_id", *table.columns.drop(["key", "topic_id"])]
    return table.loc[table.topic_id.notna(), columns].astype({"topic_id": "int64"})
