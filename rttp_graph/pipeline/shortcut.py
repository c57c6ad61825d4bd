"""Recognise files that were run before by their bytes, without reading them as tables."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from rttp_graph.graph.connection import Graph
from rttp_graph.graph.domains import domain_state, holds_results_of
from rttp_graph.pipeline.request import Request
from rttp_graph.sources.listing import list_files
from rttp_graph.storage import domain_folder, write_bytes


class Shortcut:
    def __init__(self, paths: Iterable[Path], domain: str, request: Request, storage: str) -> None:
        files, skipped = list_files(paths)
        digest = request.digest()
        digest.update(repr([skipped, [path.suffix for path in files]]).encode())
        for path in files:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        self._files, self._domain, self._realign = digest.hexdigest(), domain, request.realign
        # Beside the stored corpus, so that it goes when that does.
        self._memo = domain_folder(storage, domain) / "stages/corpus/files.txt"

    def applies(self) -> bool:
        """Whether the graph holds the results of these very files."""
        files, _, stamp = (self._memo.read_text(errors="replace") if self._memo.exists() else "").partition(
            " "
        )
        if self._realign or files != self._files:
            return False
        with Graph() as graph:
            return holds_results_of(graph, domain_state(graph, self._domain), stamp)

    def remember(self, stamp: str) -> None:
        write_bytes(self._memo, f"{self._files} {stamp}".encode())
