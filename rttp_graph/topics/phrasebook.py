"""Score phrases by how well they mark a topic's papers off from the rest."""

from collections.abc import Container
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from rttp_graph.topics.headings import clean_title
from rttp_graph.topics.phrases import Phrases
from rttp_graph.topics.vectors import membership
from rttp_graph.topics.words import singular, word_set

PAPERS_READ = 20_000
CANDIDATES = 30
KEYWORDS = 8

# Alone these name no subject, in any field.
VAGUE = frozenset(
    map(
        singular,
        word_set(
            """algorithm analysis application benefit concept context data design development effect
            environment evidence experience factor feature focus future impact implication information
            insight interactive learning lesson limit making mechanism model modeling modelling overview
            perspective practice problem process processing research result role science solution space
            strategy structure support survey system task technology time tool type understanding user"""
        ),
    )
)


class Phrasebook:
    """The phrases of the placed papers, each paper read together with its session's title."""

    def __init__(self, papers: pd.DataFrame) -> None:
        """`papers` has topic_id, year, title and heading (the clean title of a topical session, or "")."""
        self.papers = papers = _sample(papers)
        self.members: dict[int, np.ndarray] = papers.groupby("topic_id").indices
        self.phrases = Phrases([*papers.title.tolist(), *papers.heading.tolist()])
        self.spelling, self.stems = cache(self.phrases.spelling), cache(self.phrases.stems)
        self._is_subject = cache(self._names_a_subject)
        uses = self.phrases.uses
        in_heading = uses.text >= len(papers)
        self._uses = sparse.csr_array(
            (np.where(in_heading, 0.5, 1.0), (uses.text % len(papers), uses.phrase)),
            shape=(len(papers), len(self.phrases)),
        ).minimum(1.0)
        self._totals = self._uses.sum(axis=0)
        self._ids, topic_of = np.unique(papers.topic_id.to_numpy(), return_inverse=True)
        self._by_topic = (membership(topic_of, len(self._ids)) @ self._uses).tocsr()
        self._most = np.zeros(len(self.phrases))
        np.maximum.at(self._most, self._by_topic.indices, self._by_topic.data)
        self._quality = _quality(self.phrases, in_heading)
        # The field's own name, such as "web" at a web conference, is common and at home nowhere.
        is_field = (self._totals > max(0.06 * len(papers), 20)) & (self._most < 0.35 * self._totals)
        self._quality[is_field] *= 0.05
        self._vague = VAGUE.union(*map(self.stems, np.flatnonzero(is_field)))
        self._headed = uses.loc[in_heading & uses.alone, ["phrase", "text"]]

    def counts(self, rows: np.ndarray) -> np.ndarray:
        """For each phrase, how many of the papers use it. A heading counts half."""
        return self._uses[rows].sum(axis=0)

    def users(self, rows: np.ndarray, phrase: int) -> np.ndarray:
        return self._uses[rows][:, [phrase]].toarray()[:, 0] > 0

    def partners(self, phrase: int) -> np.ndarray:
        """The phrases that a programme chair has put beside this one in a heading."""
        headed = self._headed
        return headed.phrase[headed.text.isin(headed.text[headed.phrase == phrase])].unique()

    def worth(self, topic: int, *, own_only: bool = False) -> np.ndarray:
        """What one use of each phrase says of the topic: its quality times its part of all uses."""
        inside = self._by_topic[[np.searchsorted(self._ids, topic)]].toarray()[0]
        worth = self._quality * inside / (self._totals + 3)
        return worth * np.where(inside >= 0.75 * self._most, 1, 0.01) if own_only else worth

    def best(self, scores: np.ndarray, phrases: np.ndarray | None = None) -> list[int]:
        """The highest scored of `phrases`, which default to all."""
        phrases = np.arange(len(scores)) if phrases is None else phrases
        phrases, scores = phrases[scores > 0], scores[scores > 0]
        return list(filter(self._is_subject, phrases[np.lexsort((phrases, -scores))[:CANDIDATES]].tolist()))

    def keywords(self, topic: int) -> list[str]:
        return self._distinct(self.best(self.counts(self.members[topic]) * self.worth(topic)), KEYWORDS)

    def by_year(self, skip: Container[tuple[int, int]]) -> dict[tuple[int, int], str]:
        """Each topic's most telling phrases of each year."""
        cells = self.papers.groupby(["topic_id", "year"], sort=True)
        counts = (membership(cells.ngroup().to_numpy(), cells.ngroups) @ self._uses).tocsr()
        wording, current = {}, None
        for cell, (topic, year) in enumerate(cells.size().index):
            if (topic, year) in skip:
                continue
            if topic != current:
                worth, current = self.worth(topic), topic
            span = slice(counts.indptr[cell], counts.indptr[cell + 1])
            used = counts.indices[span]
            scores = counts.data[span] * worth[used]
            scores[scores < scores.max(initial=0) / 10] = 0
            wording[topic, year] = "; ".join(self._distinct(self.best(scores, used), 3))
        return wording

    def _names_a_subject(self, phrase: int) -> bool:
        stems = self.stems(phrase)
        return (
            not stems <= VAGUE
            and (len(stems) == 1 or not stems <= self._vague)
            and clean_title(" ".join(sorted(stems))) != ""
        )

    def _distinct(self, ranked: list[int], count: int) -> list[str]:
        """The first phrases that are no part or extension of an earlier one."""
        kept: list[int] = []
        for phrase in ranked:
            own = self.stems(phrase)
            if len(kept) < count and not any(own <= other or own >= other for other in map(self.stems, kept)):
                kept.append(phrase)
        return list(map(self.spelling, kept))


def _sample(papers: pd.DataFrame) -> pd.DataFrame:
    """At most about `PAPERS_READ` papers: the same part of each topic and year, and some of each."""
    cells = papers.groupby(["topic_id", "year"]).topic_id
    sizes = cells.transform("size")
    step = np.maximum(sizes / np.maximum(sizes * PAPERS_READ / len(papers), 5), 1)
    return papers[cells.cumcount() % step < 1].reset_index(drop=True)


def _quality(phrases: Phrases, in_heading: pd.Series) -> np.ndarray:
    """How fit each phrase is to stand alone as the name of a subject."""
    uses, total = phrases.uses, phrases.total
    used, decided = total(uses.length > 0), total(~uses.conjoined)
    # A noun is often the last word before a stop word. Before "and", an adjective may be too.
    expected = np.where(total(uses.adjective) > 0, 0.0, 0.4)
    closing = (total(uses.closes & ~uses.conjoined) + 2 * expected) / (decided + 2)
    is_noun = np.clip(closing / 0.3, 0.02, 1) ** np.where(expected, 1, 2)
    is_whole = np.minimum((total(uses.opens) + 0.5) / (used + 1) / 0.2, 1)
    chosen = np.minimum(total(in_heading & uses.alone) / 8, 1)  # by a programme chair, as a heading
    words = total(uses.length) / used
    one_word = np.where(chosen > 0, 1, 0.6)
    length = np.where(
        total(uses.connected) > 0, 0.3 + 1.5 * chosen, np.select([words < 2, words < 4], [one_word, 1.7], 1.2)
    )
    is_plain = np.where(total(~in_heading) > 0, 1, 0.25)  # a pun is in no paper's title
    return is_noun * is_whole * length * is_plain * (1 + 1.5 * chosen)
