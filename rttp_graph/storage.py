"""Files that stages hand to each other, in a local folder or at any fsspec URL."""

import hashlib
import io
import re
import uuid
from pathlib import Path
from typing import TYPE_CHECKING

from upath import UPath

if TYPE_CHECKING:
    import pandas as pd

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


def write_table(path: Place, table: "pd.DataFrame") -> None:
    write_bytes(path, table.to_parquet(index=False))


def read_table(path: Place) -> "pd.DataFrame":
    """Arrow gives list cells back as arrays; they are lists again here."""
    import numpy as np
    import pandas as pd

    table = pd.read_parquet(io.BytesIO(path.read_bytes()))
    for name in table.select_dtypes(np.object_, exclude="string"):
        table[name] = [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in table[name]]
    return table
