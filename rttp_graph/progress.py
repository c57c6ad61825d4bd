"""Progress on standard error. Bars show only on a terminal."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console

Item = TypeVar("Item")
stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    from rich.progress import track as rich_track

    if len(items) < 2 or not stderr.is_terminal:
        yield from items
    else:
        yield from rich_track(items, description, console=stderr, transient=True)


@contextmanager
def timed(step: str) -> Iterator[None]:
    """Report a step once it is done."""
    start = time.perf_counter()
    yield
    stderr.print(f"  {step:<11}{time.perf_counter() - start:6.1f} s", style="dim")
