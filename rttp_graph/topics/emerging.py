"""Find groups of new papers that hang together and fit no existing topic."""

import numpy as np

from rttp_graph.cores import fill
from rttp_graph.topics.distances import euclidean
from rttp_graph.topics.vectors import centres, unit

FEWEST_FOUNDERS = 4
MOST_CANDIDATES = 3000
LEAST_COHESION = 0.25
"""The mean cosine at which average linkage stops joining candidates"""
LEAST_ADVANTAGE = 0.25
"""How much closer, as a cosine, the founders are to each other than to any topic"""
CHANCE_ADVANTAGE = 0.6
"""Divided by the number of founders, what they must show beyond that: a few papers may be alike by chance"""
MOST_MOVED = 0.01
"""The part of the earlier papers that new topics may claim as forerunners"""


def emerging_groups(meanings: np.ndarray, groups: np.ndarray, session_of: np.ndarray) -> list[np.ndarray]:
    """The rows of each new topic. `groups` gives earlier papers' topics from 0, and -1 for new papers."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    topics = centres(meanings, groups, groups.max() + 1)
    fit = fill(np.empty(len(meanings), np.float32), lambda rows: (meanings[rows] @ topics.T).max(axis=1))
    new = np.flatnonzero(groups < 0)
    misfits = np.sort(new[np.argsort(fit[new], kind="stable")[:MOST_CANDIDATES]])
    if len(misfits) < FEWEST_FOUNDERS:
        return []
    sessions = np.unique(session_of[misfits], return_inverse=True)[1]
    companions = centres(meanings[misfits], sessions, sessions.max() + 1)[sessions]
    joined = unit(meanings[misfits] + 0.5 * companions * (session_of[misfits] >= 0)[:, None])
    tree = linkage(squareform(euclidean(joined) ** 2 / 2, checks=False), "average")
    clusters = fcluster(tree, 1 - LEAST_COHESION, "distance")
    founded: list[np.ndarray] = []
    earlier = groups >= 0
    for cluster in np.flatnonzero(np.bincount(clusters) >= FEWEST_FOUNDERS):
        members = misfits[clusters == cluster]
        if _is_new_subject(meanings, members, topics, earlier):
            founded.append(members)
    founded = sorted(founded, key=len, reverse=True)[: max(3, len(topics) // 4)]
    return _recruit(meanings, groups, fit, founded) if founded else []


def _is_new_subject(
    meanings: np.ndarray, members: np.ndarray, topics: np.ndarray, earlier: np.ndarray
) -> bool:
    own = meanings[members]
    together = np.einsum("ij,ij->i", own, unit(own.sum(axis=0) - own)).mean()
    if together - (own @ topics.T).mean(axis=0).max() < LEAST_ADVANTAGE + CHANCE_ADVANTAGE / len(own):
        return False
    # A narrow subject inside a broad topic also fits its centre badly, but it has a history.
    alike = earlier & (meanings @ unit(own.sum(axis=0, keepdims=True))[0] > together - 0.1)
    return alike.sum() < len(members) / 2


def _recruit(
    meanings: np.ndarray, groups: np.ndarray, fit: np.ndarray, founded: list[np.ndarray]
) -> list[np.ndarray]:
    """Add the other new papers, and a few earlier ones, that are clearly closer to a new topic."""
    similarities = meanings @ unit(np.stack([meanings[members].sum(axis=0) for members in founded])).T
    gain, choice = similarities.max(axis=1) - fit, similarities.argmax(axis=1)
    joins = (gain > 0.15) & (similarities.max(axis=1) > 0.4)
    earlier = np.flatnonzero(groups >= 0)
    joins[earlier[np.argsort(-gain[earlier], kind="stable")[int(MOST_MOVED * len(earlier)) :]]] = False
    for number, members in enumerate(founded):
        joins[members], choice[members] = True, number
    return [np.flatnonzero(joins & (choice == number)) for number in range(len(founded))]
