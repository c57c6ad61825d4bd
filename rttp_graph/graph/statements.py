"""The Cypher files, by name."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, beside it in a checkout.
CYPHER_DIR = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


@cache
def statement(name: str, label: str | None = None) -> str:
    """`$($label)` stands for one of our own labels or types; it is inlined, as only then is an index used."""
    text = (CYPHER_DIR / f"{name}.cypher").read_text(encoding="utf-8")
    if label is None:
        return text
    if not re.fullmatch("[A-Za-z_]+", label):
        raise ValueError(f"Not a label: {label!r}")
    return text.replace("$($label)", label)
