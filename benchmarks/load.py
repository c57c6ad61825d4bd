"""First load of a generated corpus, against the usual ways of writing the same graph.

python -m benchmarks.load [PAPERS]
"""

import sys
import time
from collections.abc import Callable, Iterator
from typing import Any
from unittest.mock import Mock

import pandas as pd
import py2neo
from py2neo import bulk

from benchmarks.support import print_row, scratch_home
from rttp_graph.corpus import Corpus
from rttp_graph.graph import load
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.domains import census
from rttp_graph.graph.mirror import Mirror
from rttp_graph.graph.model import id_prefix, property_name
from rttp_graph.graph.schema import ensure_schema
from rttp_graph.settings import Settings
from rttp_graph.sources.demo import demo_corpus
from rttp_graph.topics.headings import describe_sessions

BATCH = 10_000


class UnwindMerge:
    """Takes the same tables as a `Mirror`, and writes them with UNWIND and MERGE by key."""

    def __init__(self, graph: Graph, domain: str) -> None:
        self.graph, self.domain, self.prefix = graph, domain, id_prefix(domain)
        self.runner = Mock()  # the peers are spared the IDF

    def set_nodes(self, label: str, table: pd.DataFrame) -> None:
        table = table.assign(key=self.prefix + table.key, domain=self.domain).rename(
            columns={"key": "rttpId"}
        )
        rows = (
            table.astype(object).where(table.notna(), None).rename(columns=property_name).to_dict("records")
        )
        for batch in batches(rows):
            self.merge_nodes(label, batch)

    def set_edges(self, start: str, kind: str, end: str, table: pd.DataFrame) -> None:
        for batch in batches((self.prefix + table.astype(str)).to_numpy().tolist()):
            self.merge_edges(start, kind, end, batch)

    def merge_nodes(self, label: str, rows: list[Any]) -> None:
        self.run(f"UNWIND $rows AS row MERGE (n:{label} {{rttpId: row.rttpId}}) SET n += row", rows)

    def merge_edges(self, start: str, kind: str, end: str, rows: list[Any]) -> None:
        ends = f"MATCH (a:{start} {{rttpId: row[0]}}) MATCH (b:{end} {{rttpId: row[1]}})"
        self.run(f"UNWIND $rows AS row {ends} MERGE (a)-[:{kind}]->(b)", rows)

    def run(self, statement: str, rows: list[Any]) -> None:
        with self.graph.session() as session:
            session.run(statement, rows=rows).consume()


class Py2neoBulk(UnwindMerge):
    def __init__(self, graph: Graph, domain: str) -> None:
        super().__init__(graph, domain)
        self.peer = py2neo.Graph(graph.address.uri, auth=(graph.address.username, graph.address.password))

    def merge_nodes(self, label: str, rows: list[Any]) -> None:
        bulk.merge_nodes(self.peer.auto(), rows, (label, "rttpId"))

    def merge_edges(self, start: str, kind: str, end: str, rows: list[Any]) -> None:
        keys = {"start_node_key": (start, "rttpId"), "end_node_key": (end, "rttpId")}
        bulk.merge_relationships(self.peer.auto(), [(a, {}, b) for a, b in rows], kind, **keys)


def batches(rows: list[Any]) -> Iterator[list[Any]]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))


def write(writer: Any, corpus: Corpus) -> float:
    described = describe_sessions(corpus, Settings())
    start = time.perf_counter()
    load.write_venues(writer, corpus)
    load.write_sessions(writer, corpus, described)
    load.write_papers(writer, corpus)
    load.write_citations(writer, corpus)
    return time.perf_counter() - start


def main(papers: int) -> None:
    corpus, warm_up = demo_corpus(papers, seed=1), demo_corpus(10_000, seed=2)
    writers: dict[str, Callable[[Graph, str], Any]] = {
        "rttp-graph": Mirror,
        "UNWIND and MERGE": UnwindMerge,
        "py2neo.bulk": Py2neoBulk,
    }
    seconds, written = {}, []
    print_row(f"{papers:,} papers, {len(corpus.links):,} links", "Seconds", "Against rttp-graph", header=True)
    for name, writer in writers.items():
        with scratch_home(), Graph() as graph:
            ensure_schema(graph)
            write(writer(graph, "warm-up"), warm_up)
            seconds[name] = write(writer(graph, "timed"), corpus)
            written.append(census(graph, "timed"))
        print_row(name, f"{seconds[name]:.1f}", f"{seconds[name] / seconds['rttp-graph']:.1f}×")
    assert all(counts == written[0] for counts in written), "The writers made different graphs"


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
