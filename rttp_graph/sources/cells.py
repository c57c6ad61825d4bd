"""Turn text cells into typed values, or name the first cell that is wrong."""

from datetime import date
from decimal import Decimal

import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.sources.identity import normalise_dois
from rttp_graph.sources.table_files import REQUIRED, TextTable

FIRST_YEAR = 1800
YEARS_AHEAD = 5
MAX_COUNT = 10**9
MAX_LENGTH = {"venue": 300, "session": 2_000, "title": 5_000, "abstract": 100_000}
MAX_OTHER_LENGTH = 500
UNKNOWN = ["", "n/a", "na", "n.a.", "#n/a", "nan", "null", "none", "unknown", "-", "--", "–", "—", "?", "\\n"]
GROUPED_DIGITS = "[1-9][0-9]{0,2}(?:[,'’ ][0-9]{3})+(?:\\.0+)?"


def typed_rows(table: TextTable) -> pd.DataFrame:
    cells = table.cells.astype("string[pyarrow]").apply(lambda column: column.str.strip())
    first, second = REQUIRED[table.kind][:2]
    repeats_header = (cells[first].str.lower() == first) & (cells[second].str.lower() == second)
    cells = cells[(cells != "").any(axis="columns") & ~repeats_header]
    typed = {}
    for name in cells:
        column = _Column(cells[name], table.origin)
        limit = MAX_LENGTH.get(name, MAX_OTHER_LENGTH)
        column.reject(column.text.str.len() > limit, f"is longer than the limit of {limit:,}. Shorten it.")
        if name in REQUIRED[table.kind]:
            column.reject(column.text == "", "is empty. Fill it in, or remove the row.")
        typed[name] = PARSERS.get(name, lambda column: column.text)(column)
    return pd.DataFrame(typed)


class _Column:
    def __init__(self, text: pd.Series, origin: str) -> None:
        self.text, self.origin = text, origin

    def reject(self, wrong: pd.Series, problem: str) -> None:
        rows = self.text.index[wrong.to_numpy(bool)]
        if len(rows):
            value = self.text[rows[0]]
            shown = repr(value[:60]) if value else "the cell"
            more = f" ({len(rows) - 1:,} more rows have this fault.)" if len(rows) > 1 else ""
            raise InputError(
                f"{self.origin}, row {rows[0]}, column {self.text.name}: {shown} {problem}{more}"
            )

    def known(self) -> pd.Series:
        """The text, with "" for every way of writing "unknown"."""
        return self.text.mask(self.text.str.lower().isin(UNKNOWN), "")

    def plain_numbers(self) -> pd.Series:
        """Without group marks, or a decimal part of zeros."""
        text = self.known().str.lstrip("'+")
        unusual = text[text.str.contains("[^0-9.]")].str.normalize("NFKC")
        powers = unusual[unusual.str.fullmatch(r"[0-9](?:\.[0-9]+)?[eE]\+?0?[0-9]")]
        text[unusual.index] = unusual
        text[powers.index] = [f"{Decimal(power):f}" for power in powers]
        grouped = text.str.fullmatch(GROUPED_DIGITS)
        text = text.mask(grouped, text.str.replace("[^0-9.]", "", regex=True))
        self.reject(
            text.str.fullmatch(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+"),
            "is ambiguous: the point may mark thousands or decimals. Write it with digits only.",
        )
        return text.str.replace(r"^([0-9]+)[.,]0+$", r"\1", regex=True)


def _numbers(digits: pd.Series) -> pd.Series:
    return digits.mask(digits == "").astype("float64[pyarrow]").astype("float64")


def _counts(column: _Column) -> pd.Series:
    digits = column.plain_numbers()
    column.reject(
        ~digits.str.fullmatch("[0-9]*"), "is not a count. Write a whole number, or leave it empty if unknown."
    )
    counts = _numbers(digits)
    column.reject(counts > MAX_COUNT, f"is above the limit of {MAX_COUNT:,}. Check the column.")
    return counts


def _years(column: _Column) -> pd.Series:
    text = column.plain_numbers()
    # A date in any spelling will do, since only one of its parts has four digits.
    dates = text[~text.str.fullmatch("[0-9]*")]
    found = dates.str.findall(r"(?<![0-9.,-])[0-9]{4}(?![0-9])|(?<=[0-9a-zA-Z][.-])[0-9]{4}(?![0-9])")
    text[dates.index] = [parts[0] if len(parts) == 1 else "0" for parts in found]
    years, last = _numbers(text), date.today().year + YEARS_AHEAD
    optional = years.isna() & (column.text.name != "year")
    column.reject(
        ~(years.between(FIRST_YEAR, last) | optional),
        f"is not a year from {FIRST_YEAR} to {last}. Write one year with four digits.",
    )
    return years


def _dois(column: _Column) -> pd.Series:
    dois = normalise_dois(column.known())
    if column.text.name == "doi":
        # Exports often give the paper's page where it has no DOI.
        dois = dois.mask(dois.str.match("https?://"), "")
    optional = (dois == "") & (column.text.name == "doi")
    column.reject(
        ~(dois.str.fullmatch("10[.][^/ ]+/.+") | optional),
        "is not a DOI. Write one such as 10.1145/3318464, or leave a paper's DOI empty.",
    )
    return dois


PARSERS = {
    "year": _years,
    "citing_year": _years,
    "citations": _counts,
    "doi": _dois,
    "citing_doi": _dois,
    "cited_doi": _dois,
    "session": _Column.known,
    "abstract": _Column.known,
}
