"""Give every paper one vector that joins its text, session, citations and nearest papers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from rttp_graph.topics.embeddings import embed
from rttp_graph.topics.vectors import centres, chunks, neighbours, spread, unit, with_blank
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
    vectors = embed(texts, encoder)
    _centre(vectors)
    return vectors


def text_vectors(
    titles: list[str], abstracts: list[str], headings: list[str], encoder: str
) -> tuple[np.ndarray, np.ndarray]:
    """Papers and headings, on the principal axes of the papers' titles. An empty heading is all zeros."""
    named = np.flatnonzero([heading != "" for heading in headings])
    embedded = embed(titles + [headings[row] for row in named], encoder)
    of_titles, of_headings = embedded[: len(titles)], embedded[len(titles) :]
    _centre(of_titles)
    _centre(of_headings)
    sample = of_titles[spread(np.arange(len(titles)), 20_000)]
    axes = np.ascontiguousarray(np.linalg.eigh(sample.T @ sample)[1][:, : -DIMENSIONS - 1 : -1])
    papers = unit(of_titles @ axes)
    sessions = np.zeros((len(headings), axes.shape[1]), np.float32)
    sessions[named] = unit(of_headings @ axes)
    del embedded, of_titles, of_headings
    described = np.flatnonzero([abstract != "" for abstract in abstracts])
    if len(described) > 1:
        openings = [abstracts[row][:ABSTRACT_CHARACTERS] for row in described]
        papers[described] = unit(papers[described] + unit(meanings(openings, encoder) @ axes))
    return papers, sessions


def link_matrix(keys: pd.Series, links: pd.DataFrame) -> sparse.csr_array:
    known = pa.array(keys, pa.large_string())
    citing, cited = (
        pc.index_in(pa.array(links[end], pa.large_string()), known).fill_null(-1).to_numpy()
        for end in ("citing", "cited")
    )
    inside = (citing >= 0) & (cited >= 0)
    ones = np.ones(inside.sum(), np.float32)
    directed = sparse.csr_array((ones, (citing[inside], cited[inside])), shape=(len(keys), len(keys)))
    return (directed + directed.T).tocsr()


def paper_space(texts: np.ndarray, titles: list[str], context: Context) -> np.ndarray:
    """Each step adds nothing where its evidence is absent, so one rule holds in every year."""
    vectors = _add_word_usage(texts, titles, context)
    vectors = _add_sessions_and_links(vectors, context)
    return _add_neighbourhoods(vectors)


def _centre(vectors: np.ndarray) -> None:
    if len(vectors):
        mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32) * (len(vectors) > 2)
        for rows in chunks(len(vectors)):
            vectors[rows] = unit(vectors[rows] - mean)


def _session_pull(vectors: np.ndarray, context: Context) -> np.ndarray:
    members = centres(vectors, context.session_of, len(context.headings))
    sessions = unit(HEADING_WEIGHT * context.headings + (1 - HEADING_WEIGHT) * members)
    return with_blank(SESSION_WEIGHT * sessions)[context.session_of]


def _add_word_usage(texts: np.ndarray, titles: list[str], context: Context) -> np.ndarray:
    """Teach the field's jargon: a word means what the papers that use it, and their companions, are about."""
    settled = unit(texts + _session_pull(texts, context))
    settled = unit(settled + context.links @ settled / (context.links.sum(axis=1)[:, None] + 1))
    uses = _word_matrix(titles)
    counts = uses.sum(axis=0)[:, None]
    words = (uses.T @ settled) * ((counts > 1) / (counts + 3))
    return unit(texts + WORD_WEIGHT * unit(uses @ words))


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
    vectors = own
    for _ in range(LINK_ROUNDS):
        joined = _session_pull(vectors, context)
        joined += own
        joined += links @ vectors
        vectors = unit(joined)
        _centre(vectors)
    return vectors


def _add_neighbourhoods(vectors: np.ndarray) -> np.ndarray:
    """Draw papers toward their nearest papers, so that topics part where the field is thin.

    Neighbours are sought among a bounded number of landmark papers, which keeps the cost linear.
    """
    if len(vectors) < 50 * NEIGHBOURS:
        return vectors  # a neighbourhood would be a large part of a topic
    landmarks = vectors[spread(np.arange(len(vectors)), LANDMARKS)]
    return unit(unit(neighbours(vectors, landmarks, NEIGHBOURS) @ landmarks) + OWN_WEIGHT * vectors)
