"""Give topics ids that last: kept by a refresh, and carried over by a realignment. An id of 0 means none."""

import numpy as np
import pandas as pd

from rttp_graph.topics.alignment import PreviousTopics

SAME_TOPIC = 0.3
"""The least Jaccard overlap of papers at which a new topic takes an old one's id"""
NOTABLE_FLOW = 0.25


def previous_ids(keys: pd.Series, placed: pd.DataFrame) -> np.ndarray:
    """The topic that `placed` (key, topic_id) gives each key."""
    ids = placed.topic_id.astype("Int64").to_numpy("int64", na_value=0)
    return np.append(ids, 0)[pd.Index(placed.key).get_indexer(keys)]


def lineage_table(rows: list[tuple[int, int, str, int]]) -> pd.DataFrame:
    table = pd.DataFrame(sorted(rows), columns=["old_id", "new_id", "kind", "papers"])
    return table.astype({"old_id": "int64", "new_id": "int64", "kind": str, "papers": "int64"})


def number_topics(
    groups: np.ndarray, keys: pd.Series, previous: PreviousTopics | None
) -> tuple[np.ndarray, list[tuple[int, int, str, int]]]:
    """Each paper's topic id from its fresh group (-1: none), and the splits and merges since `previous`."""
    before = previous_ids(keys, previous.papers) if previous else np.zeros(len(keys), int)
    both = pd.DataFrame({"old": before, "new": groups})[(before > 0) & (groups >= 0)]
    flows = both.groupby(["old", "new"]).size().reset_index(name="papers")
    old_size, new_size = (flows.groupby(side).papers.transform("sum") for side in ("old", "new"))
    flows = flows.assign(
        of_old=flows.papers / old_size,
        of_new=flows.papers / new_size,
        overlap=flows.papers / (old_size + new_size - flows.papers),
    ).sort_values("overlap", ascending=False, kind="stable")
    ids = np.zeros(groups.max() + 2, np.int64)
    for flow in flows[flows.overlap >= SAME_TOPIC].itertuples():
        if not ids[flow.new] and flow.old not in ids:
            ids[flow.new] = flow.old
    unnamed = [group for group in pd.unique(groups[groups >= 0]) if not ids[group]]
    ids[unnamed] = (previous.next_id if previous else 1) + np.arange(len(unnamed))
    lineage = [
        (flow.old, int(ids[flow.new]), "merge" if flow.of_old > 0.5 else "split", flow.papers)
        for flow in flows.itertuples()
        if ids[flow.new] != flow.old and max(flow.of_old, flow.of_new) >= NOTABLE_FLOW
    ]
    return ids[groups], lineage
