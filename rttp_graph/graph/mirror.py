"""Make the graph hold given tables, by comparing with what it has and writing only the difference."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rttp_graph.graph.connection import DeadlockError, Row, Runner
from rttp_graph.graph.model import CORPUS_LABELS, property_name
from rttp_graph.graph.reader import NO_EDGES, Edges, Nodes, Reader
from rttp_graph.keys import positions

WRITE_BATCH = 10_000
DELETE_BATCH = 2_000  # each takes its relationships along


@dataclass(frozen=True)
class EdgeChanges:
    """What it takes for the graph to hold a table of relationships."""

    kind: str
    sources: Nodes
    targets: Nodes
    names: list[str]
    removed: Edges
    updated: Edges
    added: Edges

    def __len__(self) -> int:
        return sum(len(edges.source) for edges in (self.removed, self.updated, self.added))


class Mirror(Reader):
    def within(self, transaction: Runner) -> "Mirror":
        inner = Mirror(transaction, self.domain)
        held = {label: self._known[label] for label in CORPUS_LABELS if label in self._known}
        inner._known = {label: replace(nodes, all_new=False) for label, nodes in held.items()}
        return inner

    def set_nodes(self, label: str, table: pd.DataFrame, *, prune: bool = True) -> None:
        """`table` has a `key` and a column for each property. Properties that a user added stay."""
        names, wanted = _properties(table.drop(columns="key"))
        keys = pd.Index(table.key.astype(str))
        held, values = self._read_nodes(label, names)
        found = positions(keys, held.keys)
        elements = np.append(held.elements, "")[found]

        def delete(batch: np.ndarray) -> None:
            self.runner.write("load/delete_nodes", label, elements=batch.tolist(), prefix=self.prefix)

        def update(batch: np.ndarray) -> None:
            rows = [
                [elements[at], _difference(names, values[found[at]], wanted[at])] for at in batch.tolist()
            ]
            self.runner.write("load/update_nodes", label, rows=rows)

        def create(batch: np.ndarray) -> None:
            rows = [
                dict(zip(names, wanted[at], strict=True), domain=self.domain, rttpId=self.prefix + key)
                for at, key in zip(batch.tolist(), keys[batch].tolist(), strict=True)
            ]
            elements[batch] = self.runner.write("load/create_nodes", label, rows=rows)[0]["elements"]

        if prune:
            unwanted = np.delete(held.elements, found[found >= 0])
            self._write_batches(delete, unwanted, f"Removing {label}", DELETE_BATCH)
        self._write_batches(update, _changed(found, values, wanted), f"Updating {label}", WRITE_BATCH)
        self._write_batches(create, np.flatnonzero(found < 0), f"Writing {label}", WRITE_BATCH)
        if prune:
            self._known[label] = Nodes(keys, elements, all_new=bool((found < 0).all()))
        else:
            self._known.pop(label, None)

    def delete_nodes(self, label: str) -> None:
        self.set_nodes(label, pd.DataFrame({"key": []}))

    def set_edges(self, start: str, kind: str, end: str, table: pd.DataFrame, *, prune: bool = True) -> None:
        changes = self.compare_edges(start, kind, end, table)
        self.apply(changes if prune else replace(changes, removed=NO_EDGES))

    def compare_edges(self, start: str, kind: str, end: str, table: pd.DataFrame) -> EdgeChanges:
        """`table` has the keys of both ends in its first two columns, then a column for each property."""
        sources, targets = self.nodes(start), self.nodes(end)
        names, values = _properties(table.iloc[:, 2:]) if table.shape[1] > 2 else ([], [])
        wanted = Edges(sources.positions(table.iloc[:, 0]), targets.positions(table.iloc[:, 1]), values)
        if sources.all_new or targets.all_new:
            return EdgeChanges(kind, sources, targets, names, NO_EDGES, NO_EDGES, wanted)
        held = self._read_edges(kind, sources, targets, names)
        found = held.pairs().get_indexer(wanted.pairs())
        removed = held._replace(values=[]).take(np.delete(np.arange(len(held.source)), found[found >= 0]))
        updated = wanted.take(_changed(found, held.values, values)) if names else NO_EDGES
        added = wanted.take(np.flatnonzero(found < 0))
        return EdgeChanges(kind, sources, targets, names, removed, updated, added)

    def apply(self, changes: EdgeChanges) -> None:
        create = "load/create_edges_with_properties" if changes.names else "load/create_edges"
        self._write_edges("load/delete_edges", "Removing", changes.removed, changes)
        self._write_edges("load/update_edges", "Updating", changes.updated, changes)
        self._write_edges(create, "Writing", changes.added, changes)

    def _write_edges(self, statement: str, action: str, edges: Edges, changes: EdgeChanges) -> None:
        """Grouped by target, which the server then finds once, and which two batches rarely share."""

        def write(batch: np.ndarray) -> None:
            source, target, values = edges.take(batch)
            ends = changes.sources.elements[source].tolist()
            if values:
                maps = (dict(zip(changes.names, row, strict=True)) for row in values)
                ends = list(zip(ends, maps, strict=True))
            starts = np.flatnonzero(np.diff(target, prepend=-1)).tolist()
            groups = zip(changes.targets.elements[target[starts]], starts, [*starts[1:], None], strict=True)
            rows = [(own, ends[start:end]) for own, start, end in groups]
            self.runner.write(statement, changes.kind, rows=rows)

        order = np.argsort(edges.target, kind="stable")
        self._write_batches(write, order, f"{action} {changes.kind}", WRITE_BATCH)

    def _write_batches(
        self, write: Callable[[np.ndarray], None], items: np.ndarray, description: str, size: int
    ) -> None:
        """Two writers can deadlock even on separate nodes. A batch that keeps losing is written alone."""
        postponed = []

        def attempt(batch: np.ndarray) -> None:
            try:
                write(batch)
            except DeadlockError:
                postponed.append(batch)

        self._in_batches(attempt, items, description, size)
        for batch in postponed:
            write(batch)


def _properties(table: pd.DataFrame) -> tuple[list[str], list[list[Any]]]:
    """Property names, and rows of plain values with None for the unknown."""
    values = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return [property_name(column) for column in table], values


def _changed(found: np.ndarray, held: list[list[Any]], wanted: list[list[Any]]) -> np.ndarray:
    """The wanted rows that are held with other values. `found` is each one's place in `held`, or -1."""
    return np.array(
        [at for at, old in enumerate(found.tolist()) if old >= 0 and held[old] != wanted[at]], int
    )


def _difference(names: list[str], old: list[Any], new: list[Any]) -> Row:
    return {name: value for name, before, value in zip(names, old, new, strict=True) if before != value}
