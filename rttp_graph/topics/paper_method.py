"""The topic alignment strategy (TAS) of Wang et al. 2022, section 4.1, as published."""

import numpy as np

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.keys import positions
from rttp_graph.settings import Settings
from rttp_graph.topics.alignment import Lexicon, PreviousTopics
from rttp_graph.topics.clustering import sessions_per_edition
from rttp_graph.topics.distances import euclidean, shorten
from rttp_graph.topics.draft import Draft, Fit
from rttp_graph.topics.embeddings import embed, encoder_name
from rttp_graph.topics.headings import TOPICAL
from rttp_graph.topics.identity import number_topics, previous_ids
from rttp_graph.topics.vectors import with_blank

MOST_SESSIONS = 8000
MOST_ROUNDS = 100


def align_as_published(
    corpus: Corpus, settings: Settings, lexicon: Lexicon, previous: PreviousTopics | None, realign: bool
) -> tuple[Draft, Fit]:
    sessions = corpus.sessions
    if sessions.empty:
        raise InputError(
            "The paper's method needs session headings, and there are none. Use the default method."
        )
    if len(sessions) > MOST_SESSIONS:
        raise InputError(
            f"The paper's method compares all pairs of sessions, so it takes at most {MOST_SESSIONS:,}; "
            f"this corpus has {len(sessions):,}. Use the default method."
        )
    vectors = embed(sessions.heading.tolist(), encoder_name(settings))
    distances = euclidean(vectors)
    shorten(distances, sessions.key, lexicon)
    session_of = positions(corpus.papers.session_key, sessions.key)
    topics = np.zeros(len(sessions), np.int64)
    if previous and not realign:
        topics = previous_ids(sessions.key, previous.sessions)
    lineage: list[tuple[int, int, str, int]] = []
    if topics.any():
        ids, medoids = _medoids(distances, topics)
        topics = np.where(topics > 0, topics, ids[distances[:, medoids].argmin(axis=1)])
    else:
        groups = cluster(distances, settings.topics or sessions_per_edition(corpus), settings.seed)
        of_papers, lineage = number_topics(np.append(groups, -1)[session_of], corpus.papers.key, previous)
        topics[session_of[session_of >= 0]] = of_papers[session_of >= 0]
    draft = Draft(
        paper_topics=np.append(topics, 0)[session_of],
        session_topics=topics,
        session_of=session_of,
        kinds=np.full(len(sessions), TOPICAL, object),
        placed_by=np.where(session_of >= 0, "session", "").astype(object),
        paper_vectors=with_blank(vectors)[session_of],
        session_vectors=vectors,
        lineage=lineage,
    )
    if outside := int((session_of < 0).sum()):
        draft.notes.append(f"The paper's method leaves out the {outside:,} papers that have no session.")
    return draft, _fit(distances, topics, session_of)


def cluster(distances: np.ndarray, count: int, seed: int) -> np.ndarray:
    """K-medoids from random initial centres: each session's group."""
    distinct = np.unique((distances == 0).argmax(axis=1))
    if count > len(distinct):
        raise InputError(
            f"The paper's method cannot make {count} topics from {len(distinct)} distinct headings. "
            "Ask for fewer topics."
        )
    medoids = np.random.default_rng(seed).choice(distinct, count, replace=False)
    for _ in range(MOST_ROUNDS):
        groups = distances[:, medoids].argmin(axis=1)
        moved = _medoids(distances, groups + 1)[1]
        if np.array_equal(moved, medoids):
            break
        medoids = moved
    return groups


def _medoids(distances: np.ndarray, topics: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The topics' ids, and of each the member with the least total distance to the others."""
    ids = np.unique(topics[topics > 0])
    members = [np.flatnonzero(topics == topic) for topic in ids]
    return ids, np.array(
        [rows[distances[np.ix_(rows, rows)].sum(axis=1).round(6).argmin()] for rows in members]
    )


def _fit(distances: np.ndarray, topics: np.ndarray, session_of: np.ndarray) -> Fit:
    ids, medoids = _medoids(distances, topics)
    to_medoids, is_own = distances[:, medoids], topics[:, None] == ids
    own, rival = to_medoids[is_own], np.where(is_own, np.inf, to_medoids).min(axis=1)
    confidence = 1 - own / np.maximum(own + rival, 1e-12)
    return Fit(np.append(confidence, np.nan)[session_of], own, distances[np.ix_(medoids, medoids)])
