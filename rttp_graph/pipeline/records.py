"""Keep a stage's result in storage for the next stage."""

import json
from contextlib import suppress
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rttp_graph.storage import Place, read_table, write_bytes, write_table

Record = TypeVar("Record")


def write_record(folder: Place, record: Any, stamp: str) -> None:
    """Store a dataclass of tables, arrays and plain values. `stamp` names the input that it came from."""
    folder.mkdir(parents=True, exist_ok=True)
    _clear(folder)
    plain, kinds = {}, {}
    for field in fields(record):
        value = getattr(record, field.name)
        if isinstance(value, pd.DataFrame):
            write_table(folder / f"{field.name}.parquet", value)
            kinds[field.name] = "parquet"
        elif isinstance(value, np.ndarray):
            with (folder / f"{field.name}.npy").open("wb") as file:
                np.save(file, value)
            kinds[field.name] = "npy"
        else:
            plain[field.name] = value
    write_bytes(folder / "record.json", json.dumps({"stamp": stamp, "plain": plain, "files": kinds}).encode())


def record_stamp(folder: Place) -> str | None:
    """None unless a whole record is there."""
    try:
        return json.loads((folder / "record.json").read_bytes())["stamp"]
    except (FileNotFoundError, ValueError):
        return None


def read_record(folder: Place, kind: type[Record], stamp: str | None) -> Record | None:
    """None unless a sound record with this stamp is there. A damaged one is removed, to be written again."""
    if stamp is not None and record_stamp(folder) == stamp:
        with suppress(FileNotFoundError, ValueError, EOFError):
            index = json.loads((folder / "record.json").read_bytes())
            files = {name: _read_file(folder / f"{name}.{suffix}") for name, suffix in index["files"].items()}
            return kind(**index["plain"], **files)
        _clear(folder)
    return None


def _read_file(path: Place) -> pd.DataFrame | np.ndarray:
    if path.suffix == ".parquet":
        return read_table(path)
    with path.open("rb") as file:
        return np.load(file)


def _clear(folder: Place) -> None:
    """The index goes first, so that a half-cleared folder holds no record."""
    for path in [folder / "record.json", *folder.glob("*")]:
        path.unlink(missing_ok=True)
