"""The placed papers as arrays in order of year: all that a model may know."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.keys import positions
from rttp_graph.settings import Measure
from rttp_graph.topics.alignment import Alignment


@dataclass(frozen=True)
class History:
    """Tables are years by topics, over the years that have placed papers."""

    topic_ids: np.ndarray
    measure: Measure
    papers: pd.DataFrame
    """year, venue, session, topic (a position in `topic_ids`), citations, row (in `vectors`).

    Sorted by year and venue. `session` is a number; a paper outside any topical session has one of its own.
    """
    vectors: np.ndarray
    received: pd.DataFrame
    """paper (a position in `papers`), year, citations; sorted by known_from, which is when both existed"""
    dated_years: frozenset[int]
    """The years at whose end every paper's count is known"""

    @classmethod
    def of(cls, corpus: Corpus, alignment: Alignment, measure: Measure) -> "History":
        topic_ids = alignment.topics.id.to_numpy("int64")
        topic = pd.Index(topic_ids).get_indexer(alignment.papers.topic_id.fillna(0).to_numpy("int64"))
        topical = alignment.sessions.key[alignment.sessions.kind == "topical"]
        session = positions(corpus.papers.session_key, topical)
        row = np.arange(len(topic))
        papers = corpus.papers[["year", "citations"]].assign(
            venue=corpus.papers.venue.astype("category"),
            session=np.where(session < 0, len(topical) + row, session),
            topic=topic,
            row=row,
        )
        papers = papers[topic >= 0].sort_values(["year", "venue", "row"], ignore_index=True)
        cited = positions(corpus.received.key, corpus.papers.key.iloc[papers.row])
        received = corpus.received[["year", "citations"]].assign(paper=cited)[cited >= 0]
        known_from = np.maximum(received.year, papers.year.to_numpy()[cited[cited >= 0]])
        received = received.assign(known_from=known_from).sort_values("known_from", kind="stable")
        dated = frozenset(year for year in papers.year.unique().tolist() if corpus.is_dated_at(year))
        return cls(topic_ids, measure, papers, alignment.paper_vectors, received, dated)

    def through(self, year: int) -> "History":
        """As it stood at the end of `year`; counts that have no dates stay today's."""
        # Slices share their memory, and a backtest holds dozens of these.
        papers = self.papers.iloc[: self.papers.year.searchsorted(year, "right")]
        received = self.received.iloc[: self.received.known_from.searchsorted(year, "right")]
        if year in self.dated_years and year < self.years[-1]:
            counts = np.bincount(
                received.paper.to_numpy(int), received.citations.to_numpy(float), len(papers)
            )
            papers = papers.assign(citations=np.where(papers.citations.isna(), np.nan, counts))
        return replace(self, papers=papers, received=received)

    def require_papers(self) -> None:
        if self.papers.empty:
            raise InputError(
                "No paper belongs to a topic, so there is nothing to forecast. Add research papers."
            )

    @cached_property
    def years(self) -> np.ndarray:
        return np.unique(self.papers.year)

    @cached_property
    def step(self) -> np.ndarray:
        """Each paper's row in the tables."""
        return np.searchsorted(self.years, self.papers.year)

    def tally(self, weights: np.ndarray | None = None) -> np.ndarray:
        """The sum of the papers' weights in each year and topic."""
        shape = len(self.years), len(self.topic_ids)
        cells = self.step * shape[1] + self.papers.topic.to_numpy()
        return np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape).astype(float)

    @cached_property
    def counts(self) -> np.ndarray:
        return self.tally()

    @cached_property
    def citations(self) -> np.ndarray:
        """NaN where a topic's papers, or all of a year's, have no known count."""
        known = self.tally(self.papers.citations.notna().to_numpy(float))
        unknown = (known == 0) & ((self.counts > 0) | ~known.any(axis=1, keepdims=True))
        return np.where(unknown, np.nan, self.tally(self.papers.citations.fillna(0).to_numpy()))

    @property
    def scores(self) -> np.ndarray:
        return self.citations if self.measure == "citations" else self.counts

    @cached_property
    def shares(self) -> np.ndarray:
        return shares_of(self.scores)

    @cached_property
    def scored(self) -> np.ndarray:
        """Whether each year has shares."""
        return np.nansum(self.scores, axis=1) > 0


def shares_of(scores: np.ndarray) -> np.ndarray:
    """Each part of the total along the last axis; NaN where there is no total."""
    total = np.nansum(scores, axis=-1, keepdims=True)
    return scores / np.where(total > 0, total, np.nan)
