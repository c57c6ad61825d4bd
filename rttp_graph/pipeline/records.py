"""Keep a stage's result in storage for the next stage."""

import json
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rttp_graph.storage import Place, read_table, write_bytes, write_table

Record = TypeVar("Record")


def write_record(folder: Place, record: Any, stamp: str) -> None:
    """Store a dataclass of tables, arrays and plain values. `stamp` names the input that it came from."""
    (folder / "record.json").unlink(missing_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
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
    index = folder / "record.json"
    return json.loads(index.read_bytes())["stamp"] if index.exists() else None


def read_record(folder: Place, kind: type[Record]) -> Record:
    index = json.loads((folder / "record.json").read_bytes())
    values = index["plain"]
    for name, suffix in index["files"].items():
        if suffix == "parquet":
            values[name] = read_table(folder / f"{name}.parquet")
        else:
            with (folder / f"{name}.npy").open("rb") as file:
                values[name] = np.load(file)
    return kind(**values)
