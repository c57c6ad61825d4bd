"""Name topics with the phrases that their sessions and papers use, and that other topics do not."""

from collections.abc import Container

import numpy as np
import pandas as pd
from scipy import sparse

from rttp_graph.topics.headings import clean_title
from rttp_graph.topics.phrases import lower_case, phrases, title_case
from rttp_graph.topics.vectors import membership
from rttp_graph.topics.words import singular

PAPERS_READ = 20_000
KEYWORDS = 8
CANDIDATES = 60
SECOND_PHRASE = 0.3
"""How much a label's second phrase must add, as a part of what the first says"""

# Alone these name no subject, in any field.
VAGUE = frozenset(
    map(
        singular,
        """algorithm analysis application approach concept data design development effect environment
        experience feature impact information insight mechanism model modeling modelling problem process
        processing research result role science solution strategy structure support system task technology
        tool type""".split(),  # noqa: SIM905
    )
)


class Phrasebook:
    """The phrases of a sample of the placed papers, each read together with its session's title."""

    def __init__(self, papers: pd.DataFrame) -> None:
        """`papers` has topic_id, year, title and heading (the clean title of a topical session, or "")."""
        self.papers = papers
        texts = [*papers.title.tolist(), *papers.heading.tolist()]
        found = [phrases(text) for text in texts]
        uses = pd.DataFrame(
            [phrase for own in found for phrase in own],
            columns=["key", "text", "starts", "ends"],
            dtype=object,
        )
        source = np.repeat(np.arange(len(texts)), [len(own) for own in found])
        column, self._keys = pd.factorize(uses.key.to_numpy(object))
        starts, ends, in_heading = uses.starts.to_numpy(bool), uses.ends.to_numpy(bool), source >= len(papers)

        def count(weights: np.ndarray) -> np.ndarray:
            return np.bincount(column, weights, len(self._keys))

        weights = np.where(in_heading, 0.5, 1.0)
        self._uses = sparse.csr_array(
            (weights, (source % len(papers), column)), shape=(len(papers), len(self._keys))
        ).minimum(1.0)
        self._totals = self._uses.sum(axis=0)
        used, titled = count(np.ones(len(column))), count(~in_heading)
        is_noun = np.minimum(count(ends) / used / 0.4, 1) * np.minimum((count(starts) + 0.5) / used / 0.2, 1)
        is_heading = count(in_heading & starts & ends)
        words = np.array([key.count(" ") + 1 for key in self._keys], int)
        self._quality = (
            is_noun
            * np.where(words > 1, 1.6, 1.0)
            * (1 + np.minimum(is_heading / 6, 1))
            * np.where(titled > 0, 1.0, 0.3)  # a pun is in no paper's title
        )
        self._spellings = (
            column,
            uses.text.to_numpy(object),
            0.01 + ends * (1.0 + 2 * (in_heading & starts)),
        )
        self._order = np.argsort(column, kind="stable")
        self._bounds = np.concatenate([[0], np.cumsum(used)]).astype(int)
        self._spelt: dict[int, str] = {}

    def spelling(self, phrase: int) -> str:
        """The commonest form where the phrase stands as a noun."""
        if phrase not in self._spelt:
            _, texts, weights = self._spellings
            rows = self._order[self._bounds[phrase] : self._bounds[phrase + 1]]
            votes: dict[str, float] = {}
            for text, weight in zip(texts[rows], weights[rows], strict=True):
                votes[text] = votes.get(text, 0) + weight
            forms: dict[str, float] = {}
            for text, weight in votes.items():
                forms[lower_case(text)] = forms.get(lower_case(text), 0) + weight
            self._spelt[phrase] = max(forms, key=forms.__getitem__)
        return self._spelt[phrase]

    def ranked(self, rows: np.ndarray, counted: np.ndarray | None = None) -> list[tuple[int, float]]:
        """The phrases that best mark `rows` off from the other papers, with their scores.

        A score is how many of the `counted` rows use the phrase, times the part of all its uses that are here.
        """
        inside = self._uses[rows].sum(axis=0)
        covered = inside if counted is None else self._uses[counted].sum(axis=0)
        scores = covered * (inside / (self._totals + 2)) * self._quality
        return self._best(np.flatnonzero(scores), scores[scores > 0])

    def _best(self, candidates: np.ndarray, scores: np.ndarray) -> list[tuple[int, float]]:
        order = np.argsort(-scores, kind="stable")[:CANDIDATES]
        return [
            (int(candidates[at]), float(scores[at])) for at in order if self._names_a_subject(candidates[at])
        ]

    def _names_a_subject(self, phrase: int) -> bool:
        return not self._words(phrase) <= VAGUE and clean_title(self._keys[phrase]) != ""

    def _words(self, phrase: int) -> set[str]:
        return set(self._keys[phrase].split())

    def _overlap(self, phrase: int, other: int) -> bool:
        """Whether two phrases share a word, or the start of one: "recommender" and "recommendation"."""
        own, others = ({word[:6] for word in self._words(each)} for each in (phrase, other))
        return bool(own & others)

    def distinct(self, ranked: list[tuple[int, float]], count: int) -> list[str]:
        """The first phrases that are no part or extension of an earlier one."""
        kept: list[int] = []
        for phrase, _ in ranked:
            own = self._words(phrase)
            if len(kept) < count and not any(own <= self._words(k) or own >= self._words(k) for k in kept):
                kept.append(phrase)
        return [self.spelling(phrase) for phrase in kept]

    def label_options(self, rows: np.ndarray) -> list[str]:
        """Labels for the papers in `rows`, the best first."""
        options = []
        for first, score in self.ranked(rows)[:4]:
            uncovered = rows[self._uses[rows][:, [first]].toarray()[:, 0] == 0]
            seconds = [pair for pair in self.ranked(rows, uncovered) if not self._overlap(first, pair[0])][:3]
            name = self.spelling(first)
            pairs = [f"{name} and {self.spelling(second)}" for second, _ in seconds]
            needs_second = bool(seconds) and seconds[0][1] >= SECOND_PHRASE * score
            options += pairs if needs_second else [name, *pairs]
        return list(map(title_case, options))

    def by_year(self, skip: Container[tuple[int, int]]) -> dict[tuple[int, int], str]:
        """Each topic's most telling phrases of each year."""
        cells = self.papers.groupby(["topic_id", "year"], sort=True)
        ids, topic_of = np.unique(self.papers.topic_id.to_numpy(), return_inverse=True)
        in_topics = (membership(topic_of, len(ids)) @ self._uses).tocsr()
        in_cells = (membership(cells.ngroup().to_numpy(), cells.ngroups) @ self._uses).tocsr()
        wording, current = {}, None
        for cell, (topic, year) in enumerate(cells.size().index):
            if (topic, year) in skip:
                continue
            if topic != current:
                inside, current = in_topics[[np.searchsorted(ids, topic)]].toarray()[0], topic
                worth = inside / (self._totals + 2) * self._quality
            span = slice(in_cells.indptr[cell], in_cells.indptr[cell + 1])
            used = in_cells.indices[span]
            wording[topic, year] = "; ".join(
                self.distinct(self._best(used, in_cells.data[span] * worth[used]), 3)
            )
        return wording


def read_papers(papers: pd.DataFrame) -> Phrasebook:
    """Reads at most about `PAPERS_READ` papers, the same part of each topic and year, and some of each."""
    cells = papers.groupby(["topic_id", "year"]).topic_id
    quota = np.maximum(cells.transform("size") * PAPERS_READ / len(papers), 5)
    step = np.maximum(cells.transform("size") / quota, 1)
    return Phrasebook(papers[cells.cumcount() % step < 1].reset_index(drop=True))


def name_topics(book: Phrasebook, kept: dict[int, str]) -> dict[int, str]:
    """A distinct label for each topic; those in `kept` keep theirs. Larger topics choose first."""
    members = book.papers.groupby("topic_id").indices
    labels = {topic: label for topic, label in kept.items() if topic in members}

    def gist(label: str) -> frozenset[str]:
        return frozenset(phrase.key for phrase in phrases(label))

    for topic in sorted(members.keys() - labels.keys(), key=lambda topic: (-len(members[topic]), topic)):
        taken = set(map(gist, labels.values()))
        title = book.papers.title.iloc[members[topic][0]][:60]
        options = (
            label for label in [*book.label_options(members[topic]), title] if gist(label) not in taken
        )
        labels[int(topic)] = next(options, f"{title} ({topic})")
    return labels


def keywords(book: Phrasebook) -> dict[int, list[str]]:
    members = book.papers.groupby("topic_id").indices
    return {topic: book.distinct(book.ranked(rows), KEYWORDS) for topic, rows in members.items()}
