"""Options that several commands share."""

import sys
from collections.abc import Iterable
from typing import Annotated, Literal

from typer import Option

Domain = Annotated[str | None, Option(help="The domain's name; optional where there is only one.")]
NamedDomain = Annotated[str, Option(help="The domain's name.")]
Format = Annotated[Literal["table", "csv", "json"], Option("--format", help="How to print the result.")]


def say(*lines: str) -> None:
    """Messages go to standard error, which leaves standard output to results."""
    from rttp_graph.output import printable
    from rttp_graph.progress import stderr

    for line in lines:
        stderr.print(printable(line))


def say_notes(notes: Iterable[str]) -> None:
    say(*(f"Note: {note}" for note in notes))


def import_lean_driver() -> None:
    """The Neo4j driver imports pandas if it can, which doubles the time of a command with no use for it."""
    hidden = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None makes an import fail
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
