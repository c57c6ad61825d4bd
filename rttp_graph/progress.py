"""Progress bars on standard error, shown only on a terminal."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track as rich_track

Item = TypeVar("Item")
stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    hidden = len(items) < 2 or not stderr.is_terminal
    yield from rich_track(items, description, console=stderr, transient=True, disable=hidden)
