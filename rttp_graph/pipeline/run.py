"""One domain's work in progress: what its stages share through Neo4j and storage."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa

from rttp_graph import storage
from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.graph.claim import claim
from rttp_graph.graph.connection import Graph, Row
from rttp_graph.graph.domains import domain_state
from rttp_graph.graph.mirror import Mirror
from rttp_graph.graph.schema import ensure_schema
from rttp_graph.pipeline import records
from rttp_graph.pipeline.request import Request

Record = TypeVar("Record")


class Run:
    def __init__(self, graph: Graph, domain: str, storage_url: str | Path) -> None:
        self.graph, self.domain = graph, domain
        self.mirror = Mirror(graph, domain)
        self.store = storage.domain_folder(storage_url, domain)
        self._records: dict[tuple[str, str | None], Any] = {}

    def state(self) -> Row:
        return domain_state(self.graph, self.domain)

    def keep(self, name: str, record: object, stamp: str) -> None:
        folder = self.store / "stages" / name
        if name != "corpus" or records.record_stamp(folder) != stamp:
            records.write_record(folder, record, stamp)
        self._records[name, stamp] = record

    def fetch(self, name: str, kind: type[Record], stamp: str | None) -> Record:
        """What an earlier stage kept, if it was made from the input that `stamp` names."""
        record = self._records.get((name, stamp)) or records.read_record(
            self.store / "stages" / name, kind, stamp
        )
        if record is None:
            raise InputError(
                f"Storage has no current {name} for the domain {self.domain!r}. "
                "Run the whole job again, with the same storage for every step."
            )
        self._records[name, stamp] = record
        return record

    def corpus(self, state: Row) -> Corpus:
        return self.fetch("corpus", Corpus, state.get("inputStamp"))


@contextmanager
def open_run(graph: Graph, domain: str, storage_url: str | Path) -> Iterator[Run]:
    """Stages run inside this, as the domain's only writer."""
    run = Run(graph, domain, storage_url)
    ensure_schema(graph)
    with claim(graph, domain):
        yield run


def input_stamp(corpus: Corpus, request: Request) -> str:
    """Changes whenever the results could: with the data, the settings, the corrections or the code."""
    digest = request.digest()
    for field in fields(corpus):
        value = getattr(corpus, field.name)
        if isinstance(value, pd.DataFrame):
            for batch in pa.Table.from_pandas(value, preserve_index=False).combine_chunks().to_batches():
                digest.update(batch.serialize())
        else:
            digest.update(repr(value).encode())
    return digest.hexdigest()[:24]
