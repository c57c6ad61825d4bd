"""Decide which sessions are about one subject, and which entries are research papers."""

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.topics.headings import CATCH_ALL, NOT_RESEARCH, TOPICAL, names_no_research
from rttp_graph.topics.vectors import membership

FRONT_MATTER = (
    r"(?i)^\W*(?:(?:preface|foreword|editorial|front ?matter|back ?matter|table of contents|title page"
    r"|copyright (?:page|notice)|author index|index of authors|(?:list of |external |additional )reviewers"
    r"|(?:program(?:me)?|organi[sz]ing|steering|conference) committees?)\W*$"
    r"|.*(?:(?:\d|\dst|\dnd|\drd|\dth|international|acm|ieee) workshop on |workshop summary\W*$)"
    r"|(?:welcome )?message from the .*(?:chair|editor)|guest editor|proceedings of the "
    r"|(?:(?:keynote|capstone|invited)(?: (?:talk|address|speech|lecture))?|panel|tutorial)"
    r"(?: [0-9IV]+)?(?::| - )|(?:erratum|errata|corrigendum)(?::| to| for))"
)
MOST_TALKS = 40
"""A larger "Keynote" session holds the papers that followed it without a heading of their own"""
LEAST_TYPICAL_COHESION = 0.1


def is_front_matter(titles: pd.Series) -> np.ndarray:
    return titles.astype("string[pyarrow]").str.contains(FRONT_MATTER).to_numpy(bool)


def kinds_by_wording(corpus: Corpus, titles: pd.Series) -> np.ndarray:
    sessions = corpus.sessions
    worded = np.array(list(map(names_no_research, sessions.heading.tolist(), sessions.venue.tolist())), bool)
    editions = corpus.papers.groupby(["venue", "year"]).size().rename("edition")
    edition = sessions.join(editions, on=["venue", "year"]).edition
    swollen = ((sessions.papers > MOST_TALKS) | (sessions.papers > np.maximum(15, edition / 2))).to_numpy()
    kinds = np.where((titles != "").to_numpy() & ~worded, TOPICAL, CATCH_ALL).astype(object)
    kinds[worded & ~swollen] = NOT_RESEARCH
    return kinds


def weigh_evidence(
    kinds: np.ndarray, vectors: np.ndarray, session_of: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which topical-sounding sessions are catch-alls, and which sessions hang together whatever their name.

    Cohesion is the mean cosine between two of a session's papers: about 0 for papers drawn at random.
    """
    members = membership(session_of, len(kinds))
    sizes, sums = members.sum(axis=1), members @ vectors
    cohesion = (np.einsum("ij,ij->i", sums, sums) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    named = (kinds == TOPICAL) & (sizes > 1)
    typical = max(np.median(cohesion[named]) if named.any() else 0, LEAST_TYPICAL_COHESION)
    oversized = sizes > max(20, 4 * np.median(sizes[named]) if named.any() else 0)
    # Fewer than eight papers are too few to show that a heading misleads.
    scattered = np.where(oversized, cohesion < 0.6 * typical, (sizes >= 8) & (cohesion < 0.25 * typical))
    return (kinds == TOPICAL) & scattered, (sizes > 1) & (cohesion > 0.6 * typical)
