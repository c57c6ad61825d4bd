"""Past origins, each with only what was known then and with what came next."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.forecasting.history import History, shares_of
from rttp_graph.forecasting.impact import judging_years
from rttp_graph.forecasting.intervals import Noise
from rttp_graph.forecasting.replay import MIN_KNOWN_YEARS, Origin, past_origins
from rttp_graph.forecasting.venues import Editions
from rttp_graph.progress import track
from rttp_graph.settings import Measure, Settings
from rttp_graph.topics.alignment import Alignment, PreviousTopics

TEST_PART = 0.2


class Aligner(Protocol):
    """`rttp_graph.topics.align.align` is one."""

    def __call__(
        self, corpus: Corpus, settings: Settings, *, previous: PreviousTopics | None = None
    ) -> Alignment: ...


@dataclass(frozen=True)
class Trial:
    history: History
    year: int
    scores: np.ndarray
    """Each topic's true score in `year`, by today's counts"""
    hindsight: bool
    """Whether `history` holds citations that were made after its last year"""

    @property
    def truth(self) -> pd.DataFrame:
        known = {"year": self.year, "topic_id": self.history.topic_ids}
        return pd.DataFrame({**known, "true_share": shares_of(self.scores), "true_score": self.scores})

    @cached_property
    def noise(self) -> Noise:
        return Noise.of(Editions(self.history))

    @cached_property
    def earlier_origins(self) -> list[Origin]:
        return past_origins(self.history, horizon=1)


def rolling_trials(corpus: Corpus, settings: Settings, align: Aligner, origins: int) -> list[Trial]:
    """The last `origins` origins, with topics found afresh at each."""
    if origins < 1:
        raise InputError(f"A backtest needs at least one origin, not {origins}.")
    measure = corpus.measure(settings.measure)

    def trial(origin: int, target: int) -> Trial:
        past = corpus.known_at(origin)
        alignment = align(past, settings)
        following = _place(corpus.through(target), alignment, settings, align)
        return _trial(corpus, measure, target, past, alignment, following)

    # The largest first, while no other is in memory.
    steps = track(_steps(corpus, measure)[::-1][:origins], "Aligning the past")
    return _scorable([trial(*step) for step in steps][::-1])


def split_trials(corpus: Corpus, settings: Settings, align: Aligner) -> list[Trial]:
    """The last fifth of the years, all in the topics of the years before them."""
    measure = corpus.measure(settings.measure)
    steps = _steps(corpus, measure)[-max(1, round(TEST_PART * corpus.papers.year.nunique())) :]
    alignment = align(corpus.known_at(steps[0][0]), settings)
    trials: list[Trial] = []
    for origin, target in track(steps, "Placing the test years"):
        past = corpus.known_at(origin)
        if len(past.papers) != len(alignment.papers):  # a year between two test years had no usable counts
            alignment = _place(past, alignment, settings, align)
        following = _place(corpus.through(target), alignment, settings, align)
        trials.append(_trial(corpus, measure, target, past, alignment, following))
        alignment = following
    return _scorable(trials)


def _steps(corpus: Corpus, measure: Measure) -> list[tuple[int, int]]:
    """Each year with settled shares, after the year before it."""
    years = np.unique(corpus.papers.year).tolist()
    settled = set(judging_years(corpus.papers, measure).tolist())
    steps = [(years[n - 1], years[n]) for n in range(MIN_KNOWN_YEARS, len(years)) if years[n] in settled]
    if not steps:
        counted = ", the last with citation counts" if measure == "citations" else ""
        raise InputError(
            f"A backtest needs {MIN_KNOWN_YEARS + 1} years of papers{counted}, and this corpus has "
            f"{len(years)} in all. Add earlier years."
        )
    return steps


def _trial(
    corpus: Corpus, measure: Measure, target: int, past: Corpus, alignment: Alignment, following: Alignment
) -> Trial:
    outcome = History.of(corpus.through(target), following, measure)
    scores = outcome.scores[outcome.years == target].sum(axis=0)
    hindsight = measure == "citations" and not corpus.is_dated_at(past.papers.year.max())
    return Trial(History.of(past, alignment, measure), target, scores, hindsight)


def _scorable(trials: list[Trial]) -> list[Trial]:
    trials = [trial for trial in trials if trial.history.scored.any() and np.nansum(trial.scores) > 0]
    if not trials:
        raise InputError("No recent year has scored topics both in it and before it. Add earlier years.")
    return trials


def _place(corpus: Corpus, fixed: Alignment, settings: Settings, align: Aligner) -> Alignment:
    """A refresh that keeps the topics of `fixed`: a paper of a topic that it founds joins the nearest."""
    placed = fixed.papers[fixed.papers.topic_id.notna()]
    previous = PreviousTopics(fixed.topics, fixed.sessions, placed, int(fixed.topics.id.max()) + 1)
    alignment = align(corpus, settings, previous=previous)
    topic_id, vectors = alignment.papers.topic_id.copy(), alignment.paper_vectors
    kept = topic_id.isin(fixed.topics.id).to_numpy(bool)
    strays = topic_id.notna().to_numpy() & ~kept
    if strays.any():
        centres = pd.DataFrame(vectors[kept]).groupby(topic_id[kept].to_numpy("int64")).mean()
        directions = centres.to_numpy() / np.linalg.norm(centres, axis=1, keepdims=True).clip(min=1e-9)
        topic_id[strays] = centres.index[(vectors[strays] @ directions.T).argmax(axis=1)]
    session_topics = alignment.sessions.topic_id
    return replace(
        alignment,
        topics=fixed.topics,
        papers=alignment.papers.assign(topic_id=topic_id),
        sessions=alignment.sessions.assign(
            topic_id=session_topics.where(session_topics.isin(fixed.topics.id))
        ),
    )
