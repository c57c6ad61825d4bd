"""One file that holds a domain: its topic ids, forecast ledger and corrections cannot be recomputed."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path

import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.graph.mirror import Mirror
from rttp_graph.graph.schema import SCHEMA_VERSION
from rttp_graph.graph.snapshot import TABLES, read_snapshot
from rttp_graph.storage import write_bytes

MANIFEST = "rttp-backup.json"
DAMAGE = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, KeyError, OSError, RuntimeError, ValueError)
"""The ways in which zipfile and json report it"""


@dataclass(frozen=True)
class Backup:
    domain: str
    tables: dict[str, pd.DataFrame]
    corrections: str | None
    """The text of the project's corrections file"""


def write_backup(mirror: Mirror, corrections: Path, out: Path) -> None:
    text = corrections.read_text("utf-8-sig") if corrections.exists() else None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        manifest = {"version": SCHEMA_VERSION, "domain": mirror.domain, "corrections": text}
        archive.writestr(MANIFEST, json.dumps(manifest))
        for name, table in read_snapshot(mirror):
            columns = {column: values for column in table if _is_plain(values := table[column].tolist())}
            archive.writestr(f"{name}.json", json.dumps(columns))
    write_bytes(out, content.getvalue())


def _is_plain(values: list[object]) -> bool:
    """All of ours are. A user's own property may be a date or a point, which JSON would turn into text."""
    kinds = {type(item) for value in values for item in (value if type(value) is list else [value])}
    return kinds <= {str, int, float, bool, type(None)}


def read_backup(path: Path) -> Backup:
    """Reads and checks all of it, before anything is replaced."""
    content = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(content) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["version"] > SCHEMA_VERSION:
                raise InputError(f"{path} comes from a newer rttp-graph. Upgrade to restore it.")
            tables = {
                name: pd.DataFrame(json.loads(archive.read(f"{name}.json")), dtype=object) for name in TABLES
            }
        return Backup(manifest["domain"], tables, manifest["corrections"])
    except DAMAGE:
        raise InputError(
            f"{path} is damaged, or is not a file that `rttp backup` wrote. Use another."
        ) from None


def restore_corrections(backup: Backup, path: Path) -> Path | None:
    """Where they were written, if they were needed. A different file that exists is never overwritten."""
    if backup.corrections is None or (path.exists() and path.read_text("utf-8-sig") == backup.corrections):
        return None
    target = path.with_suffix(".restored.toml") if path.exists() else path
    write_bytes(target, backup.corrections.encode())
    return target
