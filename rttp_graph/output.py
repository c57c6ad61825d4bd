"""Tables for people and for programs. Users' text stays text in every format."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

Format = Literal["table", "csv", "json"]
Row = dict[str, Any]
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
PIPE_WIDTH = 200


def print_rows(columns: Sequence[str], rows: Sequence[Row], output: Format, title: str | None = None) -> None:
    if output == "json":
        plain = [{name: _known(row[name]) for name in columns} for row in rows]
        print(json.dumps(plain, indent=2, default=str))
    elif output == "csv":
        write_csv(sys.stdout, columns, ([row[name] for name in columns] for row in rows))
    else:
        print_table(columns, rows, title)


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def print_table(columns: Sequence[str], rows: Sequence[Row], title: str | None = None) -> None:
    """A cell that is a `Text` keeps its style."""
    console = Console(width=None if sys.stdout.isatty() else PIPE_WIDTH)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for name in columns:
        is_number = all(isinstance(row[name], int | float | None) for row in rows)
        is_styled = any(isinstance(row[name], Text) for row in rows)
        justify: Literal["right", "left"] = "right" if is_number else "left"
        table.add_column(
            Text(printable(name)), justify=justify, no_wrap=is_number or is_styled, overflow="fold"
        )
    for row in rows:
        table.add_row(*(_table_cell(row[name]) for name in columns))
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)


def domain_title(domain: str, synthetic: bool) -> str:
    """Generated data is marked wherever a domain's name heads its results."""
    return f"{domain} (synthetic)" if synthetic else domain


def printable(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return CONTROL.sub(" ", text)


def _known(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _flat(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return (
        json.dumps(value, ensure_ascii=False, default=str)
        if isinstance(value, list | dict)
        else _known(value)
    )


def _csv_cell(value: Any) -> Any:
    value = _flat(value)
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _table_cell(value: Any) -> Text:
    if isinstance(value, Text):
        return value
    value = _flat(value)
    if isinstance(value, float):
        return Text(f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}")
    return Text("–" if value is None else printable(str(value)))
