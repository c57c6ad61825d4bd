"""Progress on standard error. Bars show only on a terminal."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import length_hint
from typing import TypeVar

from rich.console import Console

Item = TypeVar("Item")
stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def track(items: Iterable[Item], description: str, total: int = 0) -> Iterator[Item]:
    total = total or length_hint(items)
    if total < 2 or not stderr.is_terminal:
        yield from items
    else:
        from rich.progress import track as rich_track

        yield from rich_track(items, description, total, console=stderr, transient=True)


@contextmanager
def timed(step: str) -> Iterator[None]:
    """Report a step once it is done."""
    start = time.perf_counter()
    yield
    stderr.print(f"  {step:<11}{time.perf_counter() - start:6.1f} s", style="dim")
