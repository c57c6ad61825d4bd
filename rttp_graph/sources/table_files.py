"""Find the tables in a file, as text cells under recognised column names, indexed by row number."""

import csv
import difflib
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from rttp_graph.errors import InputError
from rttp_graph.sources.listing import TABLE_FORMATS

MAX_ROWS = 20_000_000
ROWS_ABOVE_HEADER = 30
ROWS_PER_CHUNK = 10_000

REQUIRED = {"papers": ("venue", "year", "title"), "citations": ("citing_doi", "cited_doi")}
SPELLINGS = {
    "venue": ("conference", "venuename", "conferencename"),
    "year": ("publicationyear",),
    "session": ("sessions", "heading", "sessiontitle", "sessionname"),
    "title": ("papertitle",),
    "doi": ("dois", "doiurl", "doilink"),
    "abstract": (),
    "citations": ("citationcount", "citationcounts", "citedby", "citedbycount", "timescited", "cites"),
    "citing_doi": (),
    "cited_doi": (),
    "citing_year": (),
}
COLUMNS = {spelling: name for name, more in SPELLINGS.items() for spelling in (name.replace("_", ""), *more)}


@dataclass(frozen=True)
class TextTable:
    origin: str
    kind: str
    cells: pd.DataFrame


def read_tables(path: Path) -> list[TextTable]:
    return READERS[TABLE_FORMATS[path.suffix.lower()]](path)


def table_from_frame(frame: pd.DataFrame, origin: str) -> TextTable:
    """For formats whose columns have names; rows count from 1."""
    kind, positions = _recognise(frame.columns, origin)
    cells = {name: frame.iloc[:, at].astype("string").fillna("").array for name, at in positions.items()}
    return TextTable(origin, kind, pd.DataFrame(cells, index=pd.RangeIndex(1, len(frame) + 1)))


def _squeeze(header: object) -> str:
    return re.sub(r"[\W_]+", "", str(header)).casefold()


def _known_columns(header: Iterable[object]) -> set[str]:
    return {COLUMNS[name] for name in map(_squeeze, header) if name in COLUMNS}


def _recognise(header: Iterable[object], origin: str) -> tuple[str, dict[str, int]]:
    """The table's kind, and where each of its columns is."""
    given = list(header)
    known = _known_columns(given)
    kind = "citations" if known & set(REQUIRED["citations"]) else "papers"
    positions: dict[str, int] = {}
    spelt = set(map(_squeeze, given))
    for at, text in enumerate(given):
        name = COLUMNS.get(_squeeze(text))
        if name and name in spelt and name != _squeeze(text):
            continue  # beside "session", a "session title" is something else
        if name in positions:
            raise InputError(f"{origin}: two columns are both '{name}'. Remove or rename one.")
        if name:
            positions[name] = at
            continue
        for close in difflib.get_close_matches(_squeeze(text), COLUMNS, n=1, cutoff=0.85):
            if COLUMNS[close] not in known:
                raise InputError(
                    f"{origin}: column '{text}' looks like '{COLUMNS[close]}'. "
                    "Rename it to that, or to something else if it is to be ignored."
                )
    if missing := [name for name in REQUIRED[kind] if name not in positions]:
        raise InputError(
            f"{origin}: no column named {' or '.join(missing)}. "
            f"A {kind} table needs a header row with {', '.join(REQUIRED[kind])}."
        )
    return kind, positions


def _header_row(top: Sequence[Sequence[object]]) -> tuple[int, int]:
    """How many known columns the likeliest header has, and its index."""
    counts = [len(_known_columns(row)) for row in top] or [0]
    return max(counts), counts.index(max(counts))


def _table_from_rows(rows: Iterator[list[str]], origin: str) -> TextTable:
    top = list(islice(rows, ROWS_ABOVE_HEADER))
    if not any(cell.strip() for row in top for cell in row):
        raise InputError(f"{origin} is empty. It needs a header row with venue, year and title.")
    _, header_at = _header_row(top)
    header = top[header_at]
    kind, positions = _recognise(header, f"{origin}, row {header_at + 1}")
    chunks, first_row, chunk = [], header_at + 2, top[header_at + 1 :]
    while True:
        if set(map(len, chunk)) != {len(header)}:
            chunk = [
                _fitted(row, len(header), f"{origin}, row {at}") for at, row in enumerate(chunk, first_row)
            ]
        columns = {
            name: pa.array([row[at] for row in chunk], pa.large_string()) for name, at in positions.items()
        }
        chunks.append(pa.table(columns))
        first_row += len(chunk)
        if first_row > MAX_ROWS:
            raise InputError(f"{origin} has more than the limit of {MAX_ROWS:,} rows. Split the domain.")
        if not (chunk := list(islice(rows, ROWS_PER_CHUNK))):
            cells = pa.concat_tables(chunks).to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
            return TextTable(origin, kind, cells.set_axis(pd.RangeIndex(header_at + 2, first_row)))


def _fitted(row: list[str], width: int, place: str) -> list[str]:
    if any(cell.strip() for cell in row[width:]):
        raise InputError(
            f"{place}: {len(row)} cells under a header of {width}. "
            "Put double quotes around any text that holds the separator."
        )
    return row + [""] * (width - len(row))


def _lines(path: Path) -> io.TextIOWrapper:
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    # A StringIO would take four bytes a character.
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def _read_delimited(path: Path) -> list[TextTable]:
    lines = _lines(path)
    top = [line[:2000] for line in islice(lines, ROWS_ABOVE_HEADER)]
    lines.seek(0)
    separator = max(",;\t|", key=lambda mark: _header_row([line.split(mark) for line in top])[0])

    def rows() -> Iterator[list[str]]:
        number = 0
        try:
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
                number += 1
                yield row
        except csv.Error as error:
            raise InputError(
                f"{path}, row {number + 1}: a quoted cell is not closed properly, or is too long ({error}). "
                'Put the whole cell in double quotes, and write a quote inside it as "".'
            ) from None

    return [_table_from_rows(rows(), str(path))]


def _read_workbook(path: Path) -> list[TextTable]:
    """Every sheet that has a table of ours; else the first, for its error."""
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = {
            name: _sheet_rows(book.get_sheet_by_name(name, load_merged_cells=True))
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"{path} is not a readable workbook ({error}). Save it again as .xlsx.") from None
    wanted = [name for name, rows in sheets.items() if _header_row(rows[:ROWS_ABOVE_HEADER])[0] >= 3]
    wanted += [name for name in sheets if name.casefold() in REQUIRED and name not in wanted]
    return [
        _table_from_rows(
            ([_cell_text(cell) for cell in row] for row in sheets[name]), f"{path} (sheet {name})"
        )
        for name in wanted or list(sheets)[:1]
    ]


def _sheet_rows(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell merged down several rows, such as a session's heading, holds for each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def _read_parquet(path: Path) -> list[TextTable]:
    """Without pandas' own metadata, a saved index is a column like any other."""
    try:
        table = pq.read_table(path, page_checksum_verification=True)
        table.validate(full=True)
        frame = table.replace_schema_metadata().to_pandas()
    except (pa.ArrowException, ValueError, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file ({error}). Write it again.") from None
    return [table_from_frame(frame, str(path))]


def _read_json_lines(path: Path) -> list[TextTable]:
    records = []
    for number, line in enumerate(_lines(path), start=1):
        try:
            record = json.loads(line) if line.strip() else {}
            records.append({_squeeze(name): _cell_text(value) for name, value in record.items()})
            "".join(records[-1].values()).encode()  # an escape may stand for half a character
        except (ValueError, AttributeError, RecursionError):
            raise InputError(
                f"{path}, row {number}: not a valid JSON object. Write one object a line."
            ) from None
    return [table_from_frame(pd.DataFrame(records), str(path))]


READERS = {
    "delimited": _read_delimited,
    "workbook": _read_workbook,
    "parquet": _read_parquet,
    "json lines": _read_json_lines,
}
