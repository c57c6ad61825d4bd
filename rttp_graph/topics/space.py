"""Give every paper one vector that joins its text, session, citations and nearest papers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from rttp_graph.cores import by_chunks, fill
from rttp_graph.keys import positions
from rttp_graph.topics.embeddings import embed
from rttp_graph.topics.vectors import centres, neighbours, spread, unit, with_blank
from rttp_graph.topics.words import STOP_WORDS, singular

DIMENSIONS = 128
ABSTRACT_CHARACTERS = 600
HEADING_WEIGHT = 0.2
SESSION_WEIGHT = 0.35
WORD_WEIGHT = 0.6
LINK_WEIGHT = 3.0
LINK_ROUNDS = 6
LANDMARKS = 4000
NEIGHBOURS = 8
OWN_WEIGHT = 0.15


@dataclass(frozen=True)
class Context:
    """What is known of the research papers besides their text."""

    session_of: np.ndarray
    """For each paper, its session's row if that session is about one subject, else -1"""
    headings: np.ndarray
    """A row a session; zeros where the heading names no subject"""
    links: sparse.csr_array
    """Symmetric"""


def meanings(texts: list[str], encoder: str) -> np.ndarray:
    """Unit embeddings, less what all the texts have in common."""
    return _centre(embed(texts, encoder))


def text_vectors(
    titles: list[str], abstracts: list[str], headings: list[str], encoder: str
) -> tuple[np.ndarray, np.ndarray]:
    """Papers and headings, on the principal axes of the papers' titles. An empty heading is all zeros."""
    named = np.flatnonzero([heading != "" for heading in headings])
    embedded = embed(titles + [headings[row] for row in named], encoder, np.float16)
    sample = _centre(embedded[spread(np.arange(len(titles)), 20_000)].astype(np.float32))
    axes = np.ascontiguousarray(np.linalg.eigh(sample.T @ sample)[1][:, : -DIMENSIONS - 1 : -1])
    papers = _project(embedded[: len(titles)], axes)
    sessions = np.zeros((len(headings), axes.shape[1]), np.float32)
    sessions[named] = _project(embedded[len(titles) :], axes)
    del embedded
    described = np.flatnonzero([abstract != "" for abstract in abstracts])
    if len(described):
        openings = [abstracts[row][:ABSTRACT_CHARACTERS] for row in described]
        papers[described] += _project(embed(openings, encoder, np.float16), axes)
    return _normalise(papers), sessions


def link_matrix(keys: pd.Series, links: pd.DataFrame) -> sparse.csr_array:
    citing, cited = positions(links.citing, keys), positions(links.cited, keys)
    inside = (citing >= 0) & (cited >= 0)
    ones = np.ones(inside.sum(), np.float32)
    directed = sparse.csr_array((ones, (citing[inside], cited[inside])), shape=(len(keys), len(keys)))
    return (directed + directed.T).tocsr()


def paper_space(texts: np.ndarray, titles: list[str], context: Context) -> np.ndarray:
    """A step adds nothing where its evidence is absent, so one rule holds in every year. Reuses `texts`."""
    vectors = _add_word_usage(texts, titles, context)
    vectors = _add_sessions_and_links(vectors, context)
    return _add_neighbourhoods(vectors)


# With a million papers each array of vectors is half a gigabyte, so these helpers work in place.
def _normalise(vectors: np.ndarray) -> np.ndarray:
    return fill(vectors, lambda rows: unit(vectors[rows]))


def _centre(vectors: np.ndarray) -> np.ndarray:
    if len(vectors) <= 2:  # two centred vectors are opposites, whatever they meant
        return _normalise(vectors)
    total = sum(by_chunks(lambda rows: vectors[rows].sum(axis=0, dtype=np.float64), len(vectors)))
    mean = np.asarray(total / len(vectors), np.float32)
    return fill(vectors, lambda rows: unit(vectors[rows] - mean))


def _session_pull(vectors: np.ndarray, context: Context) -> np.ndarray:
    """What each session adds to its papers."""
    members = centres(vectors, context.session_of, len(context.headings))
    fill(members, lambda rows: HEADING_WEIGHT * context.headings[rows] + (1 - HEADING_WEIGHT) * members[rows])
    return with_blank(SESSION_WEIGHT * _normalise(members))


def _project(embedded: np.ndarray, axes: np.ndarray) -> np.ndarray:
    projected = np.empty((len(embedded), axes.shape[1]), np.float32)
    return _centre(fill(projected, lambda rows: embedded[rows].astype(np.float32) @ axes))


def _add_word_usage(texts: np.ndarray, titles: list[str], context: Context) -> np.ndarray:
    """Teach the field's jargon: a word means what the papers that use it, and their companions, are about."""
    uses = _word_matrix(titles)
    pull, degrees = _session_pull(texts, context), context.links.sum(axis=1)[:, None]
    seated = fill(np.empty_like(texts), lambda rows: unit(texts[rows] + pull[context.session_of[rows]]))
    settled = fill(
        np.empty_like(texts),
        lambda rows: unit(context.links[rows] @ seated / (degrees[rows] + 1) + seated[rows]),
    )
    counts = uses.sum(axis=0)[:, None]
    words = (uses.T @ settled) * ((counts > 1) / (counts + 3))
    return fill(texts, lambda rows: unit(texts[rows] + WORD_WEIGHT * unit(uses[rows] @ words)))


def _word_matrix(titles: list[str]) -> sparse.csr_array:
    split = pc.split_pattern_regex(pc.utf8_lower(pa.array(titles, pa.large_string())), r"[^\pL\pN]+")
    used = pc.list_flatten(split).dictionary_encode()
    stems = [
        singular(word) if word and word not in STOP_WORDS else None for word in used.dictionary.to_pylist()
    ]
    codes, vocabulary = pd.factorize(np.array(stems, dtype=object))
    rows, columns = pc.list_parent_indices(split).to_numpy(), codes[used.indices.to_numpy()]
    kept = columns >= 0
    entries = (np.ones(kept.sum(), np.float32), (rows[kept], columns[kept]))
    return sparse.csr_array(entries, shape=(len(titles), len(vocabulary))).sign()


def _add_sessions_and_links(own: np.ndarray, context: Context) -> np.ndarray:
    damping = sparse.diags_array(1 / np.sqrt(context.links.sum(axis=1) + 1))
    links = (LINK_WEIGHT * damping @ context.links @ damping).astype(np.float32).tocsr()

    def spread_once(vectors: np.ndarray) -> np.ndarray:
        pull, seats = _session_pull(vectors, context), context.session_of
        joined = fill(
            np.empty_like(own), lambda rows: unit(links[rows] @ vectors + pull[seats[rows]] + own[rows])
        )
        return _centre(joined)

    vectors = own
    for _ in range(LINK_ROUNDS):
        vectors = spread_once(vectors)
    return vectors


def _add_neighbourhoods(vectors: np.ndarray) -> np.ndarray:
    """Draw papers toward their nearest papers, so that topics part where the field is thin.

    Neighbours are sought among a bounded number of landmark papers, which keeps the cost linear.
    """
    if len(vectors) < 50 * NEIGHBOURS:
        return vectors  # a neighbourhood would be a large part of a topic
    landmarks = vectors[spread(np.arange(len(vectors)), LANDMARKS)]

    def drawn(rows: slice) -> np.ndarray:
        around = unit(neighbours(vectors[rows], landmarks, NEIGHBOURS) @ landmarks)
        return unit(around + OWN_WEIGHT * vectors[rows])

    return fill(vectors, drawn)
