"""Share work on the rows of large arrays among the cores. NumPy and SciPy release the interpreter's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

CHUNK_ROWS = 4000
"""Their vectors fit the processor's cache. Fixed, so that results do not depend on the number of cores."""
Result = TypeVar("Result")


def by_chunks(work: Callable[[slice], Result], count: int) -> list[Result]:
    """The results of `work` on each chunk of `count` rows, in order."""
    chunks = [slice(start, start + CHUNK_ROWS) for start in range(0, count, CHUNK_ROWS)]
    if len(chunks) < 2:
        return list(map(work, chunks))
    blas, threads = _blas()
    with blas.limit(limits=1), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, chunks))


def fill(target: np.ndarray, compute: Callable[[slice], np.ndarray]) -> np.ndarray:
    """Set each chunk of `target` to what `compute` gives for its rows, which may read those rows."""
    by_chunks(lambda rows: np.copyto(target[rows], compute(rows)), len(target))
    return target


@cache
def _blas() -> tuple[ThreadpoolController, int]:
    """With as many threads as it has, which follows OMP_NUM_THREADS."""
    blas = ThreadpoolController().select(user_api="blas")
    return blas, max((library["num_threads"] for library in blas.info()), default=1)
