"""A domain's results as data frames and files."""

import io
from pathlib import Path
from typing import Literal

import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.graph.connection import Graph, Row
from rttp_graph.graph.domains import read_whole
from rttp_graph.graph.published import COLUMNS, PAPER_COLUMNS, PROVENANCE, published_with, read_papers
from rttp_graph.output import write_csv
from rttp_graph.storage import write_bytes

WHOLE_NUMBERS = ("topic_id", "citations", "founded")


def read_tables(graph: Graph, domain: str | None) -> dict[str, pd.DataFrame]:
    """papers, topics, popularity and forecasts, all from one refresh."""

    def read(state: Row) -> dict[str, pd.DataFrame]:
        published = published_with(graph, state)
        papers = pd.DataFrame(read_papers(graph, state["domain"]), columns=PAPER_COLUMNS)
        papers = papers.sort_values(["venue", "year", "session", "title"], kind="stable", ignore_index=True)
        tables = {"papers": papers.assign(**published.provenance)}
        for name in COLUMNS:
            columns, rows = published.table(name)
            tables[name] = pd.DataFrame(rows, columns=columns)
        return {
            name: table.astype({column: "Int64" for column in WHOLE_NUMBERS if column in table})
            for name, table in tables.items()
        }

    return read_whole(graph, domain, read)


def write_tables(
    tables: dict[str, pd.DataFrame], folder: Path, kind: Literal["csv", "parquet"]
) -> list[Path]:
    paths = [folder / f"{name}.{kind}" for name in tables]
    for path in paths:
        if path.exists() and not _is_an_export(path):
            raise InputError(f"{path} exists and is not an earlier export. Choose another --out, or move it.")
    for path, table in zip(paths, tables.values(), strict=True):
        write_bytes(path, table.to_parquet(index=False) if kind == "parquet" else _as_csv(table))
    return paths


def _is_an_export(path: Path) -> bool:
    """The input is often named papers.csv too, and must never be overwritten."""
    try:
        table = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, nrows=0)
    except ValueError:
        return False
    return tuple(table.columns[-len(PROVENANCE) :]) == PROVENANCE


def _as_csv(table: pd.DataFrame) -> bytes:
    text = io.StringIO(newline="")
    write_csv(text, list(table), table.astype(object).where(table.notna(), None).to_numpy().tolist())
    return text.getvalue().encode()
