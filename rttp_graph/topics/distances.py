"""Eqs. 1 and 3: Euclidean distance, shortened by the rare words that two headings share."""

import numpy as np
import pandas as pd

from rttp_graph.topics.alignment import Lexicon

LEAST_COEFFICIENT = 1e-3
"""As published, two shared rare words make Eq. 3 negative, and the more distant pair then the closer"""
NEAR_TOPICS = 5


def euclidean(vectors: np.ndarray) -> np.ndarray:
    """Eq. 1 between all rows. Equal rows are at exactly 0."""
    points = vectors.astype(np.float64)
    squares = np.einsum("ij,ij->i", points, points)
    distances = points @ points.T
    distances *= -2
    distances += squares[:, None]
    distances += squares
    distances[distances <= 1e-12 * squares.max(initial=0)] = 0
    return np.sqrt(distances, out=distances)


def coefficient(weights: np.ndarray) -> np.ndarray:
    """Eq. 3's coefficient, in (0, 1], from the summed IDF of the shared words."""
    return np.maximum(1 - weights, LEAST_COEFFICIENT)


def shorten(
    distances: np.ndarray,
    keys: pd.Series,
    lexicon: Lexicon,
    strength: float = 1.0,
    pairs: tuple[np.ndarray, np.ndarray] | None = None,
) -> None:
    """Apply Eq. 3 in place to the first rows and columns, which belong to the sessions `keys`.

    `pairs` names the rows and columns to change; None means all. At `strength` 0 nothing changes.
    """
    index, wanted = pd.Index(keys), None
    if pairs is not None:
        low, high = np.unique(np.sort(np.stack(pairs), axis=0), axis=1)
        wanted = pd.DataFrame({"a": index[low[low != high]], "b": index[high[low != high]]})
        if wanted.empty:
            return
    shared = lexicon.shared_weights(wanted)
    a, b = index.get_indexer(shared.a), index.get_indexer(shared.b)
    # Rounded, because the graph and memory add the same numbers in different orders.
    factors = 1 - strength * (1 - coefficient(shared.weight.to_numpy(float).round(9)))
    distances[a, b] = distances[b, a] = distances[a, b] * factors


def near_topics(ids: np.ndarray, distances: np.ndarray) -> pd.DataFrame:
    """source, target, distance: the nearest few of each topic, from a square matrix."""
    others = distances + np.diag(np.full(len(ids), np.inf))
    closest = others.argsort(axis=1, kind="stable")[:, : min(NEAR_TOPICS, len(ids) - 1)]
    source, target = np.repeat(np.arange(len(ids)), closest.shape[1]), closest.ravel()
    return pd.DataFrame(
        {"source": ids[source], "target": ids[target], "distance": distances[source, target].round(4)}
    )
