"""Make the graph hold given tables, by comparing with what it has and writing only the difference.

Nodes are addressed by element id, which is safe while the domain's claim keeps other writers out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rttp_graph.graph.connection import Row, Runner
from rttp_graph.graph.model import CORPUS_LABELS, id_prefix, id_range_end, property_name
from rttp_graph.progress import track

BATCH = 20_000
DELETE_BATCH = 2_000  # each takes its relationships along


@dataclass(frozen=True)
class Nodes:
    """Nodes that the graph holds: their keys, and their element ids in the same order."""

    keys: pd.Index
    elements: np.ndarray
    all_new: bool = False
    """Just created, so there are no relationships to compare with"""

    @cached_property
    def element_index(self) -> pd.Index:
        return pd.Index(self.elements, dtype=object)

    def positions(self, keys: pd.Series) -> np.ndarray:
        found = self.keys.get_indexer(keys.astype(str))
        if (found < 0).any():
            raise LookupError(
                f"{(found < 0).sum()} relationships lack an end, such as {keys[found < 0].iloc[0]}"
            )
        return found


NO_NODES = Nodes(pd.Index([], dtype=str), np.empty(0, object))


class Mirror:
    def __init__(self, runner: Runner, domain: str) -> None:
        self.runner, self.domain, self.prefix = runner, domain, id_prefix(domain)
        self.changes = 0
        self._known: dict[str, Nodes] = {}

    def within(self, transaction: Runner) -> "Mirror":
        inner = Mirror(transaction, self.domain)
        held = {label: self._known[label] for label in CORPUS_LABELS if label in self._known}
        inner._known = {label: replace(nodes, all_new=False) for label, nodes in held.items()}
        return inner

    def nodes(self, label: str) -> Nodes:
        if label not in self._known:
            self._known[label] = self._read_nodes(label, [])[0]
        return self._known[label]

    def node_table(self, label: str, columns: Sequence[str]) -> pd.DataFrame:
        nodes, values = self._read_nodes(label, [property_name(column) for column in columns])
        return pd.DataFrame(values, columns=columns, dtype=object).assign(key=nodes.keys)[["key", *columns]]

    def set_nodes(self, label: str, table: pd.DataFrame, *, prune: bool = True) -> None:
        """`table` has a `key` and a column for each property. Properties that a user added stay."""
        names, wanted = _properties(table.drop(columns="key"))
        keys = pd.Index(table.key.astype(str))
        held, values = self._read_nodes(label, names)
        found = held.keys.get_indexer(keys)
        elements = np.append(held.elements, "")[found]
        if prune:
            self._delete_nodes(label, held.elements[~held.keys.isin(keys)])
        for batch in self._batches(_changed(found, values, wanted), f"Updating {label}"):
            updates = [[elements[at], _difference(names, values[found[at]], wanted[at])] for at in batch]
            self.runner.write("load/update_nodes", label, rows=updates)
        for batch in self._batches(np.flatnonzero(found < 0), f"Writing {label}"):
            rows = [
                dict(zip(names, wanted[at], strict=True), domain=self.domain, rttpId=self.prefix + key)
                for at, key in zip(batch.tolist(), keys[batch].tolist(), strict=True)
            ]
            elements[batch] = self.runner.write("load/create_nodes", label, rows=rows)[0]["elements"]
        if prune:
            self._known[label] = Nodes(keys, elements, all_new=bool((found < 0).all()))
        else:
            self._known.pop(label, None)

    def delete_nodes(self, label: str) -> None:
        self.set_nodes(label, pd.DataFrame({"key": []}))

    def edge_table(self, start: str, kind: str, end: str, columns: Sequence[str] = ()) -> pd.DataFrame:
        """source, target (keys), and the named properties."""
        sources, targets = self.nodes(start), self.nodes(end)
        names = [property_name(column) for column in columns]
        source, target, values = self._read_edges(kind, sources, targets, names)
        ends = pd.DataFrame({"source": sources.keys[source], "target": targets.keys[target]})
        return ends.join(pd.DataFrame(values, columns=columns, dtype=object)) if columns else ends

    def set_edges(self, start: str, kind: str, end: str, table: pd.DataFrame, *, prune: bool = True) -> None:
        """`table` has the keys of both ends in its first two columns, then a column for each property."""
        sources, targets = self.nodes(start), self.nodes(end)
        source, target = sources.positions(table.iloc[:, 0]), targets.positions(table.iloc[:, 1])
        names, wanted = _properties(table.iloc[:, 2:]) if table.shape[1] > 2 else ([], [])
        older = NO_NODES if sources.all_new or targets.all_new else sources
        old_source, old_target, values = self._read_edges(kind, older, targets, names)
        held = pd.Index(old_source * len(targets.keys) + old_target)
        pairs = source * len(targets.keys) + target
        found = held.get_indexer(pairs)

        def write(
            statement: str, action: str, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray
        ) -> None:
            for batch in self._batches(rows, f"{action} {kind}"):
                has_maps = names and starts is source
                self.runner.write(
                    statement,
                    kind,
                    sources=sources.elements[starts[batch]].tolist(),
                    targets=targets.elements[ends[batch]].tolist(),
                    maps=[dict(zip(names, wanted[at], strict=True)) for at in batch.tolist()]
                    if has_maps
                    else [],
                )

        if prune:
            write("load/delete_edges", "Removing", np.flatnonzero(~held.isin(pairs)), old_source, old_target)
        if names:
            write("load/update_edges", "Updating", _changed(found, values, wanted), source, target)
        create = "load/create_edges_with_properties" if names else "load/create_edges"
        write(create, "Writing", np.flatnonzero(found < 0), source, target)

    def _batches(self, items: np.ndarray, description: str, size: int = BATCH) -> Iterator[np.ndarray]:
        self.changes += len(items)
        for start in track(range(0, len(items), size), description):
            yield items[start : start + size]

    def _delete_nodes(self, label: str, elements: np.ndarray) -> None:
        for batch in self._batches(elements, f"Removing {label}", DELETE_BATCH):
            self.runner.write("load/delete_nodes", label, elements=batch.tolist(), prefix=self.prefix)

    def _read_nodes(self, label: str, names: list[str]) -> tuple[Nodes, list[list[Any]]]:
        ids: list[str] = []
        elements, values = [], []
        end = id_range_end(self.prefix)
        while len(ids) % BATCH == 0:
            after = ids[-1] if ids else self.prefix
            (page,) = self.runner.read(
                "load/read_nodes", label, after=after, end=end, limit=BATCH, names=names
            )
            if not page["ids"]:
                break
            ids += page["ids"]
            elements += page["elements"]
            values += page["values"]
        keys = pd.Index([node_id.removeprefix(self.prefix) for node_id in ids], dtype=str)
        return Nodes(keys, np.array(elements, dtype=object)), values

    def _read_edges(
        self, kind: str, sources: Nodes, targets: Nodes, names: list[str]
    ) -> tuple[np.ndarray, np.ndarray, list[list[Any]]]:
        """Positions of both ends, and values. Relationships to anyone else's nodes are not ours."""
        starts, ends, values = [np.empty(0, int)], [np.empty(0, int)], []
        for first in range(0, len(sources.keys), BATCH):
            batch = sources.elements[first : first + BATCH].tolist()
            (page,) = self.runner.read("load/read_edges", kind, sources=batch, names=names)
            starts.append(np.array(page["sources"], int) + first)
            ends.append(targets.element_index.get_indexer(page["targets"]))
            values += page["values"]
        source, target = np.concatenate(starts), np.concatenate(ends)
        ours = np.flatnonzero(
            (target >= 0) & ~pd.Index(source * (len(targets.keys) + 1) + target).duplicated()
        )
        return source[ours], target[ours], [values[at] for at in ours.tolist()] if names else []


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
