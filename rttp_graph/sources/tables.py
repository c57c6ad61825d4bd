"""Read a corpus from the files, folders and data frames that a user names."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.sources.cells import typed_rows
from rttp_graph.sources.identity import build_corpus
from rttp_graph.sources.listing import PAGE_SUFFIXES, list_files
from rttp_graph.sources.table_files import read_tables, table_from_frame


def read_corpus(paths: Iterable[Path], extra_papers: pd.DataFrame | None = None) -> Corpus:
    """All of the paths together are one corpus. `extra_papers` are typed rows from another source."""
    found: dict[str, list[pd.DataFrame]] = {"papers": [], "citations": []}
    if extra_papers is not None:
        found["papers"].append(extra_papers)
    files, skipped = list_files(paths)
    for path in files:
        if path.suffix.lower() in PAGE_SUFFIXES:
            from rttp_graph.sources.dblp.pages import read_page

            found["papers"].append(read_page(path))
        else:
            for table in read_tables(path):
                found[table.kind].append(typed_rows(table))
    if not found["papers"]:
        raise InputError("The input has no papers table. Name one with the columns venue, year and title.")
    links = pd.concat(found["citations"], ignore_index=True) if found["citations"] else None
    corpus = build_corpus(pd.concat(found["papers"], ignore_index=True), links)
    notes = [f"{path} was not read: in a folder, tables are named papers* or citations*." for path in skipped]
    return replace(corpus, notes=notes)


def corpus_from_frames(papers: pd.DataFrame, citations: pd.DataFrame | None = None) -> Corpus:
    """Data frames get the same checks as files."""
    links = None if citations is None else typed_rows(table_from_frame(citations, "The citations frame"))
    return build_corpus(typed_rows(table_from_frame(papers, "The papers frame")), links)
