"""Lay the user's merges, pins and names over an alignment, in a way that the next run can take back."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.topics.alignment import PreviousTopics
from rttp_graph.topics.corrections import Corrections
from rttp_graph.topics.draft import Draft
from rttp_graph.topics.headings import TOPICAL, fold


def unmatched(table: str, entry: object, what: str) -> str:
    return f"Corrections: {table} entry '{entry}' matches no {what}."


def given_kinds(
    corrections: Corrections, find_sessions: Callable[[str], list[int]]
) -> tuple[dict[int, str], list[str]]:
    """The kind that the user gives a session, by row, and a note for each entry that matches nothing."""
    kinds: dict[int, str] = {}
    notes = []
    for heading, kind in corrections.kind.items():
        kinds |= dict.fromkeys(find_sessions(heading), kind)
        if not find_sessions(heading):
            notes.append(unmatched("kind", heading, "heading"))
    return kinds, notes


def uncorrected(previous: PreviousTopics) -> PreviousTopics:
    """The previous topics as the method left them: id, label, founded and members before any correction."""
    topics = previous.topics.reindex(columns=["id", "label", "founded", "uncorrected"])
    known = {row.id: (row.label, row.founded) for row in topics.itertuples()}
    moved: dict[str, dict[str, int]] = {"papers": {}, "sessions": {}}
    for text in topics.uncorrected.dropna():
        record = json.loads(text or "{}")
        known |= {topic: (label, founded) for topic, label, founded in record.get("topics", [])}
        for table, origins in moved.items():
            origins |= {key: int(topic) for topic, keys in record.get(table, {}).items() for key in keys}

    def restore(placed: pd.DataFrame, origins: dict[str, int]) -> pd.DataFrame:
        if not origins:
            return placed
        return placed.assign(topic_id=placed.key.map(origins).astype("Int64").fillna(placed.topic_id))

    return replace(
        previous,
        topics=pd.DataFrame([(topic, *rest) for topic, rest in known.items()], columns=topics.columns[:3]),
        papers=restore(previous.papers, moved["papers"]),
        sessions=restore(previous.sessions, moved["sessions"]),
        next_id=max(previous.next_id, max(known, default=0) + 1),
    )


class Overrides:
    """Changes the draft in place. `labels` holds the generated label of each of its topics."""

    def __init__(self, draft: Draft, labels: dict[int, str], corrections: Corrections) -> None:
        self._draft, self._generated, self._corrections = draft, labels, corrections
        self._before = {"papers": draft.paper_topics.copy(), "sessions": draft.session_topics.copy()}
        self._ids = {fold(label): topic for topic, label in labels.items()} | {str(t): t for t in labels}
        self._renamed = {
            topic: label
            for name, label in corrections.rename.items()
            if (topic := self._find("rename", name))
        }
        self._ids = {fold(label): topic for topic, label in self._renamed.items()} | self._ids
        self._absorbed: dict[int, int] = {}

    def merge(self, published: set[int]) -> None:
        """`published` holds the ids that the last run showed: only their merges are news."""
        draft = self._draft
        for names in self._corrections.merge:
            found = [self._survivor(topic) for name in names if (topic := self._find("merge", name))]
            for topic in set(found) - set(found[:1]):
                self._absorbed[topic] = found[0]
                if topic in published:
                    draft.lineage.append((topic, found[0], "merge", int((draft.paper_topics == topic).sum())))
                draft.paper_topics[draft.paper_topics == topic] = found[0]
                draft.session_topics[draft.session_topics == topic] = found[0]

    def pin(self, find_sessions: Callable[[str], list[int]]) -> None:
        draft = self._draft
        for heading, name in self._corrections.pin.items():
            rows, topic = find_sessions(heading), self._survivor(self._find("pin", name))
            if not rows:
                draft.notes.append(unmatched("pin", heading, "heading"))
            elif topic:
                members = np.isin(draft.session_of, rows)
                draft.session_topics[rows], draft.kinds[rows] = topic, TOPICAL
                draft.paper_topics[members], draft.placed_by[members] = topic, "pinned"

    def labels(self) -> dict[int, str]:
        """The label of each topic that remains."""
        inherited = {self._survivor(topic): label for topic, label in self._renamed.items()}
        labels = {
            int(topic): (self._generated | inherited | self._renamed)[topic] for topic in self._draft.ids()
        }
        owners: dict[str, int] = {}
        for topic, label in labels.items():
            if (other := owners.setdefault(fold(label), topic)) != topic:
                raise InputError(
                    f"The corrections leave topics {other} and {topic} both named '{label}'. "
                    "Rename one of them, or merge them."
                )
        return labels

    def records(self, corpus: Corpus) -> dict[int, str]:
        """For each corrected topic, the JSON from which `uncorrected` restores what it replaced."""
        draft, records = self._draft, {}
        tables = {
            "papers": (corpus.papers.key, draft.paper_topics),
            "sessions": (corpus.sessions.key, draft.session_topics),
        }
        renamed = {self._survivor(topic) for topic in self._renamed}
        for topic in draft.ids().tolist():
            record: dict[str, Any] = {}
            for table, (keys, after) in tables.items():
                rows = np.flatnonzero((after == topic) & (self._before[table] != topic))
                origins = keys.iloc[rows].groupby(self._before[table][rows])
                record[table] = {int(origin): own.tolist() for origin, own in origins}
            if record["papers"] or record["sessions"] or topic in renamed:
                sources = sorted({topic, *record["papers"]} - {0})
                record["topics"] = [[t, self._generated[t], draft.founded.get(t)] for t in sources]
                records[topic] = json.dumps(record)
        return records

    def _find(self, table: str, name: int | str) -> int:
        topic = self._ids.get(fold(str(name)), 0)
        if not topic:
            self._draft.notes.append(unmatched(table, name, "topic"))
        return topic

    def _survivor(self, topic: int) -> int:
        while topic in self._absorbed:
            topic = self._absorbed[topic]
        return topic
