"""Which files the paths of an input stand for."""

from collections.abc import Iterable
from pathlib import Path

from rttp_graph.errors import InputError

MAX_FILE_BYTES = 2 * 1024**3
TABLE_NAMES = ("papers", "citations")
TABLE_FORMATS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".txt": "delimited",
    ".xlsx": "workbook",
    ".parquet": "parquet",
    ".jsonl": "json lines",
    ".ndjson": "json lines",
}
PAGE_SUFFIXES = (".html", ".htm", ".xml")


def list_files(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, and the tables in a folder that are passed over."""
    files, skipped = [], []
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        found, others = _list_folder(path) if path.is_dir() else ([path], [])
        files += found
        skipped += others
    for path in files:
        if path.suffix.lower() not in (*TABLE_FORMATS, *PAGE_SUFFIXES):
            raise InputError(
                f"{path}: unknown file type. Use {', '.join(TABLE_FORMATS)} or a saved DBLP page."
            )
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of 2 GiB. Split it into several files.")
    return list(dict.fromkeys(files)), skipped


def _list_folder(folder: Path) -> tuple[list[Path], list[Path]]:
    entries = sorted(
        path for path in folder.iterdir() if path.is_file() and not path.name.startswith((".", "~$"))
    )
    tables = [entry for entry in entries if entry.suffix.lower() in TABLE_FORMATS]
    named = [table for table in tables if table.name.lower().startswith(TABLE_NAMES)]
    stems = [table.stem.lower() for table in named]
    if twins := [str(table) for table in named if stems.count(table.stem.lower()) > 1]:
        raise InputError(f"{' and '.join(twins)} may be copies of one table. Name the one to read.")
    pages = [entry for entry in entries if entry.suffix.lower() in PAGE_SUFFIXES]
    if not named and not pages:
        raise InputError(f"{folder} holds no papers table and no saved page. Add papers.csv, or name a file.")
    return named + pages, [table for table in tables if table not in named]
