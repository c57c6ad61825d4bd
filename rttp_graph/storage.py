"""Files that stages hand to each other, in a local folder or at any fsspec URL."""

import hashlib
import io
import json
import re
import uuid
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from upath import UPath

Record = TypeVar("Record")
Place = Path | UPath


def domain_folder(storage: str | Place, domain: str) -> UPath:
    """A domain's name is any text, so only its letters and a digest reach the path."""
    readable = re.sub(r"[^a-z0-9]+", "-", domain.lower()).strip("-")[:40]
    return UPath(storage) / f"{readable or 'domain'}-{hashlib.sha256(domain.encode()).hexdigest()[:12]}"


def write_bytes(path: Place, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        target = UPath(path)
        target.fs.mv(UPath(partial).path, target.path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(path: Place, table: pd.DataFrame) -> None:
    write_bytes(path, table.to_parquet(index=False))


def read_table(path: Place) -> pd.DataFrame:
    """Arrow gives list cells back as arrays; they are lists again here."""
    table = pd.read_parquet(io.BytesIO(path.read_bytes()))
    for name in table.select_dtypes(np.object_, exclude="string"):
        table[name] = [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in table[name]]
    return table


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
