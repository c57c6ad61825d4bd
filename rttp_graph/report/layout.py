"""Where each topic goes on the map."""

import math

import numpy as np
from scipy.optimize import quadratic_assignment
from scipy.spatial.distance import cdist

MAX_COLUMNS = 7
ROW_HEIGHT = 0.62  # of a column's width: labels are wider than tall
BOW = 0.17
SEARCH_EFFORT = 1200  # starts × topics


def place_on_grid(count: int, pairs: list[tuple[int, int]]) -> np.ndarray:
    """x, y for each topic. Linked topics lie close, each in a cell of its own, so labels never collide."""
    columns = min(MAX_COLUMNS, math.ceil(math.sqrt(count)) + 1)
    row, column = np.divmod(np.arange(columns * math.ceil(count * 1.15 / columns)), columns)
    cells = np.column_stack([column + row % 2 / 2, row * ROW_HEIGHT])
    links = np.zeros((len(cells), len(cells)))
    for a, b in pairs:
        links[a, b] = links[b, a] = 1
    lengths = cdist(cells, cells) ** 1.5
    random = np.random.default_rng(0)
    tries = [
        quadratic_assignment(links, lengths, options={"P0": "randomized", "rng": random})
        for _ in range(1 + SEARCH_EFFORT // len(cells))
    ]
    return cells[min(tries, key=lambda found: found.fun).col_ind[:count]]


def route(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A link's start, middle and end, then a break. A long one bows, to miss the cells in between."""
    along = end - start
    length = np.hypot(*along)
    bow = np.array([-along[1], along[0]]) / length * (BOW if length > 1.4 else 0)
    return np.array([start, (start + end) / 2 + bow, end, [np.nan, np.nan]])
