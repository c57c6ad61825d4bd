"""Read a domain's nodes and relationships as tables.

Nodes are addressed by element id, which is safe while the domain's claim keeps other writers out.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rttp_graph.graph.connection import Runner
from rttp_graph.graph.model import id_prefix, id_range_end, property_name
from rttp_graph.keys import positions
from rttp_graph.progress import track

BATCH = 20_000
Result = TypeVar("Result")


@dataclass(frozen=True)
class Nodes:
    """Nodes that the graph holds: their keys, and their element ids in the same order."""

    keys: pd.Index
    elements: np.ndarray
    all_new: bool = False
    """Just created, so there are no relationships to compare with"""

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.elements.tolist(), range(len(self)), strict=True))

    def find(self, elements: Sequence[str]) -> np.ndarray:
        """The position of each element id, or -1."""
        return np.fromiter(map(self._rows.get, elements, repeat(-1)), np.int64, len(elements))

    def positions(self, keys: pd.Series) -> np.ndarray:
        found = positions(keys, self.keys)
        if (found < 0).any():
            raise LookupError(
                f"{(found < 0).sum()} relationships lack an end, such as {keys[found < 0].iloc[0]}"
            )
        return found


class Edges(NamedTuple):
    """The positions of both ends among their `Nodes`, and a row of values each if they have properties."""

    source: np.ndarray
    target: np.ndarray
    values: list[list[Any]]

    def take(self, rows: np.ndarray) -> "Edges":
        values = [self.values[at] for at in rows.tolist()] if self.values else []
        return Edges(self.source[rows], self.target[rows], values)

    def pairs(self) -> pd.Index:
        return pd.Index(self.source << 32 | self.target)


NO_EDGES = Edges(np.empty(0, np.int64), np.empty(0, np.int64), [])


class Reader:
    def __init__(self, runner: Runner, domain: str) -> None:
        self.runner, self.domain, self.prefix = runner, domain, id_prefix(domain)
        self._known: dict[str, Nodes] = {}

    def nodes(self, label: str) -> Nodes:
        if label not in self._known:
            self._known[label] = self._read_nodes(label, [])[0]
        return self._known[label]

    def node_table(self, label: str, columns: Sequence[str]) -> pd.DataFrame:
        nodes, values = self._read_nodes(label, [property_name(column) for column in columns])
        return pd.DataFrame(values, columns=columns, dtype=object).assign(key=nodes.keys)[["key", *columns]]

    def edge_table(self, start: str, kind: str, end: str, columns: Sequence[str] = ()) -> pd.DataFrame:
        """source, target (keys), and the named properties."""
        sources, targets = self.nodes(start), self.nodes(end)
        held = self._read_edges(kind, sources, targets, [property_name(column) for column in columns])
        ends = pd.DataFrame({"source": sources.keys[held.source], "target": targets.keys[held.target]})
        return ends.join(pd.DataFrame(held.values, columns=columns, dtype=object)) if columns else ends

    def _in_batches(
        self, work: Callable[[np.ndarray], Result], items: np.ndarray, description: str, size: int
    ) -> list[Result]:
        """As many at once as the runner has connections."""
        batches = [items[start : start + size] for start in range(0, len(items), size)]
        pool = ThreadPoolExecutor(self.runner.connections)
        try:
            each = pool.map if min(len(batches), self.runner.connections) > 1 else map
            return list(track(each(work, batches), description, len(batches)))
        finally:
            pool.shutdown(cancel_futures=True)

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

    def _read_edges(self, kind: str, sources: Nodes, targets: Nodes, names: list[str]) -> Edges:
        """From the end that has fewer nodes. Relationships to anyone else's nodes are not ours."""
        outward = len(sources) <= len(targets)
        near, far = (sources, targets) if outward else (targets, sources)
        if not len(near):
            return NO_EDGES
        statement = "load/read_outgoing" if outward else "load/read_incoming"

        def read(batch: np.ndarray) -> Edges:
            (page,) = self.runner.read(statement, kind, nodes=near.elements[batch].tolist(), names=names)
            own, other = batch[page["positions"]], far.find(page["others"])
            return Edges(own, other, page["values"]) if outward else Edges(other, own, page["values"])

        size = max(1, BATCH * len(near) // len(far))
        pages = self._in_batches(read, np.arange(len(near)), f"Reading {kind}", size)
        held = Edges(
            np.concatenate([page.source for page in pages]),
            np.concatenate([page.target for page in pages]),
            [row for page in pages for row in page.values],
        )
        return held.take(np.flatnonzero((held.source >= 0) & (held.target >= 0) & ~held.pairs().duplicated()))
