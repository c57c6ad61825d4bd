"""What an alignment holds, and what it needs from its caller."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import pandas as pd


class Lexicon(Protocol):
    """Word statistics over all of a domain's sessions, from the graph or from memory."""

    def idf(self) -> pd.Series:
        """Eq. 2's normalised IDF, indexed by word, sorted."""

    def shared_weights(self, pairs: pd.DataFrame | None = None) -> pd.DataFrame:
        """a, b, weight: the sum in Eq. 3, for sessions that share a word, sorted by a and b.

        `pairs` (a, b: session keys) names the pairs wanted; None means all of them, with a < b.
        """


@dataclass(frozen=True)
class PreviousTopics:
    """The published alignment, as the graph holds it. It is all that a refresh knows of the last run."""

    topics: pd.DataFrame
    """As `Alignment.topics`"""
    sessions: pd.DataFrame
    """As `Alignment.sessions`, for the sessions that still exist"""
    papers: pd.DataFrame
    """As `Alignment.papers`, for the placed papers that still exist"""
    next_id: int
    """Above every id that the domain has ever used"""


@dataclass(frozen=True)
class Alignment:
    """Topic ids are positive integers; a `topic_id` column is nullable Int64 where there may be none."""

    topics: pd.DataFrame
    """id, label, keywords (a list), founded (Int64: the year in which a refresh founded it), sorted by id.

    Also headings (the titles of its most central sessions) and uncorrected (what corrections replaced).
    Any further column of scalars or lists is stored on the topic node and comes back in `PreviousTopics`.
    """
    sessions: pd.DataFrame
    """key, kind ("topical", "catch-all" or "not-research"), topic_id, distance; in the corpus's order"""
    papers: pd.DataFrame
    """key, topic_id (none: left out of popularity), placed_by, confidence; in the corpus's order.

    Also title_sum: a checksum, by which a refresh knows that a title has changed.
    """
    wording: pd.DataFrame
    """topic_id, year, wording: how that year's programme put it"""
    near: pd.DataFrame
    """source, target, distance: each topic's nearest topics"""
    lineage: pd.DataFrame
    """old_id, new_id, kind ("split" or "merge"), papers: what this run changed"""
    paper_vectors: np.ndarray
    """float32 rows in the order of `papers`: the space in which they were placed"""
    session_vectors: np.ndarray
    """float32 rows in the order of `sessions`, in the same space"""
    notes: list[str] = field(default_factory=list)

    def as_previous(self) -> PreviousTopics:
        """What a refresh would read back, had this been the domain's first alignment."""
        placed = self.papers[self.papers.topic_id.notna()]
        return PreviousTopics(self.topics, self.sessions, placed, int(self.topics.id.max()) + 1)
