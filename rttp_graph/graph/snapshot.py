"""A whole domain as tables: to copy it out, put it back, or remove it."""

import re
from collections.abc import Iterator, Mapping

import pandas as pd

from rttp_graph.graph.domains import update_domain
from rttp_graph.graph.mirror import Mirror
from rttp_graph.graph.model import CORPUS_LABELS, CORPUS_RELATIONSHIPS, RESULT_LABELS, RESULT_RELATIONSHIPS

NODE_TABLES = (*CORPUS_LABELS, *RESULT_LABELS)
EDGE_TABLES = {"-".join(pattern): pattern for pattern in (*CORPUS_RELATIONSHIPS, *RESULT_RELATIONSHIPS)}
TABLES = (*NODE_TABLES, *EDGE_TABLES, "Domain")
NOT_COPIED = ("rttpId", "domain", "key", "source", "target")


def read_snapshot(mirror: Mirror) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each of `TABLES`, sorted. Hold the domain's claim, so that they belong together."""

    def names(statement: str, label: str, **parameters: str) -> list[str]:
        found = mirror.runner.read(statement, label, prefix=mirror.prefix, **parameters)[0]["names"]
        return sorted(name for name in found if name not in NOT_COPIED and re.fullmatch("[A-Za-z0-9]+", name))

    for label in (*NODE_TABLES, "Domain"):
        yield label, mirror.node_table(label, names("read/property_names", label))
    for name, (start, kind, end) in EDGE_TABLES.items():
        table = mirror.edge_table(start, kind, end, names("read/edge_property_names", start, type=kind))
        table = table.dropna(axis="columns", how="all") if len(table) else table[["source", "target"]]
        yield name, table.sort_values(["source", "target"], ignore_index=True)


def write_snapshot(mirror: Mirror, tables: Mapping[str, pd.DataFrame]) -> None:
    """Into an empty domain. Its state comes last, so that a half-written domain has no results to show."""
    for label in NODE_TABLES:
        mirror.set_nodes(label, tables[label])
    for name, pattern in EDGE_TABLES.items():
        mirror.set_edges(*pattern, tables[name])
    mirror.set_nodes("Domain", tables["Domain"])


def delete_domain(mirror: Mirror) -> None:
    """Papers go first, so that no single node takes millions of relationships with it."""
    update_domain(mirror.runner, mirror.domain, dataThrough=None, complete=False, stagesDone=None)
    for label in (*reversed(CORPUS_LABELS), *RESULT_LABELS, "Domain"):
        mirror.delete_nodes(label)
