"""Give topics ids that last: kept by a refresh, and carried over by a realignment. An id of 0 means none."""

import zlib
from dataclasses import replace

import numpy as np
import pandas as pd

from rttp_graph.keys import positions
from rttp_graph.topics.alignment import PreviousTopics

SAME_TOPIC = 0.3
"""The least Jaccard overlap of papers at which a new topic takes an old one's id"""
NOTABLE_FLOW = 0.25


def previous_ids(keys: pd.Series, placed: pd.DataFrame) -> np.ndarray:
    """The topic that `placed` (key, topic_id) gives each key."""
    ids = placed.topic_id.astype("Int64").to_numpy("int64", na_value=0)
    return np.append(ids, 0)[positions(keys, placed.key)]


def title_sums(titles: pd.Series) -> np.ndarray:
    """Blind to case, spacing and punctuation."""
    letters = titles.astype("string[pyarrow]").str.lower().str.replace(r"[ -/:-@]+", "", regex=True)
    return np.array([zlib.crc32(title.encode()) for title in letters.tolist()], np.int64)


def without_retitled(previous: PreviousTopics, keys: pd.Series, sums: np.ndarray) -> PreviousTopics:
    """A paper whose title has changed is placed like a new one."""
    if "title_sum" not in previous.papers:
        return previous
    current = np.append(sums, -1)[positions(previous.papers.key, keys)]
    return replace(previous, papers=previous.papers[previous.papers.title_sum.to_numpy() == current])


def keep_measure(table: pd.DataFrame, published: pd.DataFrame, measure: str, *same: str) -> pd.DataFrame:
    """A row that is placed as before keeps its `measure`, so that a refresh need not rewrite it."""
    identity = [column for column in ("key", "topic_id", *same) if column in published]
    before = published[[*identity, measure]].astype(table.dtypes[identity].to_dict())
    kept = table[identity].merge(before, how="left")[measure].astype(float)
    return table.assign(**{measure: kept.fillna(table[measure])})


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
