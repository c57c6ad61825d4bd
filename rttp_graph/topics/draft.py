"""What a method decides, before labels and the user's corrections are added."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Draft:
    """Arrays follow the corpus's papers and sessions. A topic id of 0 means none."""

    paper_topics: np.ndarray
    session_topics: np.ndarray
    session_of: np.ndarray
    """Each paper's row among the sessions, or -1"""
    kinds: np.ndarray
    placed_by: np.ndarray
    paper_vectors: np.ndarray
    session_vectors: np.ndarray
    lineage: list[tuple[int, int, str, int]] = field(default_factory=list)
    founded: dict[int, int] = field(default_factory=dict)
    """The year in which a refresh founded a topic, by id"""
    notes: list[str] = field(default_factory=list)

    def ids(self) -> np.ndarray:
        return np.unique(self.paper_topics[self.paper_topics > 0])


@dataclass(frozen=True)
class Fit:
    """How well the final topics fit, in the method's own distance. NaN where there is no topic."""

    confidence: np.ndarray
    session_distances: np.ndarray
    topic_distances: np.ndarray
    """Square, in the order of the ids"""
