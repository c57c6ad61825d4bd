"""Group sessions into topics, and let the papers settle the topics' borders."""

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.topics.alignment import Lexicon
from rttp_graph.topics.distances import euclidean, shorten
from rttp_graph.topics.vectors import centres, nearest, neighbours, spread

IDF_STRENGTH = 0.5
CANDIDATES = 10
"""Eq. 3 is applied between each session and this many of its nearest"""
MOST_SEEDS = 3000
MOST_SETTLING_PAPERS = 50_000
SETTLING_ROUNDS = 20
LARGEST_TOPIC = 2.6
"""In average topics"""
MOST_TOPICS = 50


def sessions_per_edition(corpus: Corpus) -> int:
    """The paper's number of topics: the mean over the editions that have sessions, rounded."""
    return int(corpus.sessions.groupby(["venue", "year"]).size().mean() + 0.5)


def topic_count(corpus: Corpus, papers: int, in_topical_sessions: int) -> int:
    """The paper's rule within bounds; by the corpus's size where sessions say too little of it."""
    by_size = int(np.clip(round(papers**0.5 / 2.5), 2, MOST_TOPICS))
    if in_topical_sessions < papers / 10:
        return min(by_size, papers)
    bounded = np.clip(sessions_per_edition(corpus), min(8, by_size), MOST_TOPICS)
    return int(min(bounded, max(2, papers // 3), papers))


def find_topics(
    papers: np.ndarray, session_of: np.ndarray, keys: pd.Series, count: int, lexicon: Lexicon
) -> np.ndarray:
    """Each paper's group. Nothing is random, so the seed and the order of the rows cannot matter."""
    sessions = spread(np.unique(session_of[session_of >= 0]), MOST_SEEDS)
    seeds = centres(papers, session_of, len(keys))[sessions]
    candidates = neighbours(seeds, seeds, CANDIDATES + 1).nonzero()
    # Papers outside topical sessions seed at the same rate as those inside, so that their years count too.
    outside = np.flatnonzero(session_of < 0)
    rate = len(sessions) / (len(papers) - len(outside)) if len(sessions) >= 3 * count else 1.0
    extra = spread(outside, min(int(rate * len(outside)), MOST_SEEDS))
    if len(sessions) + len(extra) < count:
        extra = spread(np.arange(len(papers)), MOST_SEEDS)
    seeds = np.vstack([seeds, papers[extra]])
    distances = euclidean(seeds)
    shorten(distances, keys.iloc[sessions], lexicon, IDF_STRENGTH, candidates)
    sample = papers[spread(np.arange(len(papers)), MOST_SETTLING_PAPERS)]
    middles = _settle(sample, centres(seeds, ward(distances, count), count))
    return nearest(papers, _balance(sample, middles))


def ward(distances: np.ndarray, count: int) -> np.ndarray:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(distances) < 2:
        return np.zeros(len(distances), int)
    return fcluster(linkage(squareform(distances, checks=False), "ward"), count, "maxclust") - 1


def _settle(papers: np.ndarray, middles: np.ndarray) -> np.ndarray:
    for _ in range(SETTLING_ROUNDS):
        moved = centres(papers, nearest(papers, middles), len(middles))
        if np.array_equal(moved, middles):
            break
        middles = moved
    return middles


def _balance(papers: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """While a topic is empty or outsized, halve the largest, at the cost of the one that is least missed."""
    halves: list[int] = []
    for _ in range(len(middles)):
        similarities = papers @ middles.T
        groups = similarities.argmax(axis=1)
        sizes = np.bincount(groups, minlength=len(middles))
        if sizes.min() > 0 and sizes.max() <= LARGEST_TOPIC * sizes.mean():
            break
        second, best = np.sort(similarities, axis=1)[:, -2:].T
        losses = np.bincount(groups, best - second, len(middles)) - (sizes == 0)
        losses[[half for half in halves if sizes[half]]] += len(papers)  # or one round would undo the last
        losses[sizes.argmax()] = np.inf
        halves += [int(sizes.argmax()), int(losses.argmin())]
        members = papers[spread(np.flatnonzero(groups == sizes.argmax()), 1000)]
        middles[halves[-2:]] = centres(members, ward(euclidean(members), 2), 2)
        middles = _settle(papers, middles)
    return middles
