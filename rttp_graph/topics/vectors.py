"""Arithmetic on rows of vectors. A group of -1 means none."""

import numpy as np
from scipy import sparse

from rttp_graph.cores import fill


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length one; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-6)[:, None]


def membership(groups: np.ndarray, count: int) -> sparse.csr_array:
    """A row a group, with a one for each of its members."""
    members = np.flatnonzero(groups >= 0)
    ones = np.ones(len(members), np.float32)
    return sparse.csr_array((ones, (groups[members], members)), shape=(count, len(groups)))


def centres(vectors: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    return unit(membership(groups, count) @ vectors)


def nearest(vectors: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return fill(np.empty(len(vectors), np.intp), lambda rows: (vectors[rows] @ targets.T).argmax(axis=1))


def spread(rows: np.ndarray, limit: int) -> np.ndarray:
    """At most `limit` of the rows, evenly spaced."""
    return rows if len(rows) <= limit else rows[np.linspace(0, len(rows) - 1, limit).astype(int)]


def neighbours(vectors: np.ndarray, targets: np.ndarray, count: int) -> sparse.csr_array:
    """A row a vector, with a one for each of its `count` nearest targets."""
    count = min(count, len(targets))
    found = np.empty((len(vectors), count), np.int32)
    for start in range(0, len(vectors), 128):  # few enough rows to stay in the processor's cache
        similarities = vectors[start : start + 128] @ targets.T
        for rank in range(count):
            best = found[start : start + 128, rank] = similarities.argmax(axis=1)
            similarities[np.arange(len(best)), best] = -np.inf
    offsets = np.arange(len(vectors) + 1) * count
    ones = np.ones(found.size, np.float32)
    return sparse.csr_array((ones, found.ravel(), offsets), shape=(len(vectors), len(targets)))


def with_blank(vectors: np.ndarray) -> np.ndarray:
    """With a last row of zeros, which is what group -1 then selects."""
    return np.vstack([vectors, np.zeros((1, vectors.shape[1]), vectors.dtype)])
