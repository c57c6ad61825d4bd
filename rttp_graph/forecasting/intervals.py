"""80% intervals from a model's past errors, pooled across topics.

Errors are taken between square roots of shares, where sampling noise is about the same for large and
small topics, and divided by the noise to be expected of each topic.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.metrics import MISS_RATE
from rttp_graph.forecasting.venues import Editions

NOISE_DECAY = 0.9
YEARLY_DRIFT = 0.1  # of a topic's share
YOUTH_DRIFT = 0.8  # the same for a topic with one year of history
# Until there are many past errors, these stand in for the missing ones.
PRIOR_ERRORS = np.array([NormalDist().inv_cdf((rank + 0.5) / 20) for rank in range(20)])


def clumping(history: History, weights: np.ndarray, years: np.ndarray) -> np.ndarray:
    """How many times a topic's share varies more than that of as many independent, equal papers.

    Papers arrive a session at a time and weigh unequally. `years` weighs the years that tell how much.
    """
    papers, topics = history.papers, len(history.topic_ids)
    _, first, clump = np.unique(
        papers.session.to_numpy() * topics + papers.topic.to_numpy(), return_index=True, return_inverse=True
    )
    size = np.bincount(clump, weights)
    topic, weight = papers.topic.to_numpy()[first], years[history.step[first]] / years.max()
    squares, sums = (np.bincount(topic, weight * size**power, topics) for power in (2, 1))
    prior = sums.mean()
    return (squares + prior * squares.sum() / sums.sum()) / (sums + prior)


def topic_ages(history: History) -> np.ndarray:
    """For how many years each topic has had more than stray papers; all of them if it has none now."""
    shares = history.counts / history.counts.sum(axis=1, keepdims=True)
    established = shares >= 0.25 * shares[-3:].max(axis=0)
    return len(shares) - established.argmax(axis=0)


@dataclass(frozen=True)
class Noise:
    sampling: np.ndarray
    """Each topic's variance of a share p, over p(1 - p)"""
    drift: np.ndarray
    """Each topic's variance of a year's real change, over p²"""
    paper: float
    """The share of one paper"""

    @classmethod
    def of(cls, editions: Editions) -> "Noise":
        clumps = clumping(editions.history, editions.impact, editions.recency(NOISE_DECAY)[-1])
        drift = YEARLY_DRIFT**2 + (YOUTH_DRIFT / topic_ages(editions.history)) ** 2
        paper = 1 / max(editions.expected_papers.sum(), 1.0)
        return cls(clumps * paper, drift, paper)

    def scale(self, shares: np.ndarray) -> np.ndarray:
        """The standard deviation of the square root of each share, as years ahead by topics."""
        ahead = np.arange(1, len(shares) + 1)[:, None]
        return 0.5 * np.sqrt(self.sampling * np.maximum(1 - shares, 0.25) + self.drift * ahead * shares)

    def standardise(self, shares: np.ndarray, truth: np.ndarray) -> np.ndarray:
        return (np.sqrt(truth) - np.sqrt(shares)) / self.scale(shares)


class Intervals:
    def __init__(self, shares: np.ndarray, noise: Noise, errors: list[np.ndarray]) -> None:
        """`errors` holds each past origin's standardised errors, in the shape of `shares`."""
        self._root, self._scale = np.sqrt(shares), noise.scale(shares)
        self._least = noise.paper / 2  # a topic that stays empty has not risen
        self._pools = []
        for ahead in range(len(shares)):
            # The nearer horizons, which have more errors, steady the farther ones.
            pool = np.concatenate([PRIOR_ERRORS, *(error[: ahead + 1].ravel() for error in errors)])
            self._pools.append(np.sort(pool[~np.isnan(pool)]))
        limits = np.array([np.quantile(pool, [MISS_RATE / 2, 1 - MISS_RATE / 2]) for pool in self._pools])
        below, above = np.minimum.accumulate(limits[:, :1]), np.maximum.accumulate(limits[:, 1:])
        self.low = np.minimum((self._root + below * self._scale).clip(0, 1) ** 2, shares)
        self.high = np.maximum((self._root + above * self._scale).clip(0, 1) ** 2, shares)

    def chance_above(self, level: np.ndarray) -> np.ndarray:
        """The part of past errors that would put each share above its topic's `level`; never 0 or 1."""
        needed = (np.sqrt(np.maximum(level, self._least)) - self._root) / self._scale
        return np.array(
            [
                (len(pool) - np.searchsorted(pool, row, side="right") + 0.5) / (len(pool) + 1)
                for pool, row in zip(self._pools, needed, strict=True)
            ]
        )
