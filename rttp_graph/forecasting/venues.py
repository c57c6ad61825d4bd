"""Keep the venues that happen to be in a year from reading as that year's topics."""

from functools import cached_property

import numpy as np
import pandas as pd

from rttp_graph.forecasting.history import History, shares_of
from rttp_graph.forecasting.impact import impact, maturity

MAX_VENUES = 200  # the smaller ones beyond these are treated as one
# An edition below this part of its neighbours' size may be half loaded.
PARTIAL_SIZE = 0.67
PARTIAL_WEIGHT = 0.5  # in the forecast of the venue's size, times its part of the usual one
SIZE_DECAY = 0.35
RETURN_CHANCE = np.array([1.0, 0.75, 0.3, 0.05, 0.0])  # of a venue, by the years it has missed in a row
PROFILE_DECAY = 0.75


class Editions:
    """A history's editions, in order of year and venue. Tables here are years by venues."""

    def __init__(self, history: History) -> None:
        self.history = history
        names = history.papers.venue.cat.codes
        largest = names.value_counts().sort_index().nlargest(MAX_VENUES).index.sort_values()
        self.paper_venue = pd.factorize(pd.Index(largest).get_indexer(names), sort=True)[0]
        self.shape = len(history.years), int(self.paper_venue.max()) + 1
        self._cell = history.step * self.shape[1] + self.paper_venue
        self.of_paper, cells = pd.factorize(self._cell, sort=True)
        self.step, self.venue = np.divmod(cells, self.shape[1])
        self.size = self._tally()
        self.age = history.years[-1] - history.years

    def __len__(self) -> int:
        return len(self.step)

    def _tally(self, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self._cell, weights, np.prod(self.shape)).reshape(self.shape).astype(float)

    @cached_property
    def impact(self) -> np.ndarray:
        return impact(self.history, self.of_paper)

    @cached_property
    def maturity(self) -> np.ndarray:
        return maturity(self.history)

    @cached_property
    def _usual_size(self) -> np.ndarray:
        """The size of the venue's editions before each one, or of the one after if that is smaller."""
        sizes = pd.DataFrame(self.size).where(self.size > 0)
        held = pd.Series(self.size[self.step, self.venue]).groupby(self.venue)
        before = np.full(self.shape, np.nan)
        before[self.step, self.venue] = pd.DataFrame({back: held.shift(back) for back in (1, 2, 3)}).median(
            axis=1
        )
        return np.fmin(before, sizes.shift(-1).bfill().to_numpy())

    @cached_property
    def partial(self) -> np.ndarray:
        """Far smaller than usual, and by more than chance."""
        usual = self._usual_size
        return (self.size > 0) & (self.size < np.minimum(PARTIAL_SIZE * usual, usual - 2 * np.sqrt(usual)))

    @cached_property
    def trust(self) -> np.ndarray:
        """The weight of an edition's papers. A venue may really shrink, so a small edition loses weight
        only as far as its topics are more lopsided than the venue's usually are."""
        if not self.partial.any():
            return (self.size > 0).astype(float)
        topics = len(self.history.topic_ids)
        cells = self._cell * topics + self.history.papers.topic.to_numpy()
        own = np.bincount(cells, minlength=self.size.size * topics).reshape(*self.shape, topics)
        apart = np.abs(self.age[:, None] - self.age)
        others = np.tensordot(0.5**apart * (apart > 0), own, 1)
        distance = np.nansum((np.sqrt(shares_of(own)) - np.sqrt(shares_of(others))) ** 2, axis=-1)
        skew = self.size * distance + 1e-9
        usual = pd.DataFrame(skew).where((self.size > 0) & ~self.partial).median().to_numpy()
        return np.where(self.partial, np.clip(usual / skew, 0.1, 1) ** 2, self.size > 0)

    @cached_property
    def evidence(self) -> np.ndarray:
        """The papers behind each year."""
        return (self.size * self.trust).sum(axis=1)

    @cached_property
    def presence(self) -> np.ndarray:
        """The chance that each venue has an edition in the next year."""
        held = self.size > 0
        missed = held[::-1].argmax(axis=0)
        regularity = held[-5:].sum(axis=0) / (held.cumsum(axis=0) > 0)[-5:].sum(axis=0)
        chance = np.where(missed, RETURN_CHANCE.take(missed, mode="clip"), (1 + regularity) / 2)
        if len(held) >= 4:
            biennial = (np.diff(held[-5:], axis=0) != 0).all(axis=0)
            chance = np.where(biennial, held[-2], chance)
        return chance if chance.sum() > 0 else held[-1].astype(float)

    def _recent(self, table: np.ndarray, weights: np.ndarray, decay: float) -> np.ndarray:
        """Each venue's weighted mean, in which an edition weighs `decay` times the venue's next."""
        later = (weights > 0)[::-1].cumsum(axis=0)[::-1]
        weights = weights * decay**later
        return (weights * table).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-300)

    @cached_property
    def expected_papers(self) -> np.ndarray:
        """Each venue's papers in the next year that count toward the measure."""
        whole = np.where(self.partial, PARTIAL_WEIGHT * self.size / self._usual_size, self.size > 0)
        papers = self.presence * self._recent(self.size, whole, SIZE_DECAY)
        # A renamed venue is expected under both names, but the field does not grow by that.
        papers *= min(1.0, self.size[-3:].sum(axis=1).max() / papers.sum())
        if self.history.measure == "papers":
            return papers
        known = self._tally(self.history.papers.citations.notna().to_numpy(float))
        counted_years = self.trust * known.any(axis=1, keepdims=True)
        part = self._recent(known / np.maximum(self.size, 1), counted_years, SIZE_DECAY)
        counted = papers * np.where(counted_years.any(axis=0), part, 1.0)
        return counted if counted.sum() > 0 else papers

    @cached_property
    def expected_mix(self) -> np.ndarray:
        """Each venue's part of the next year's total."""
        rate = self._tally(impact(self.history, self.history.step)) / np.maximum(self.size, 1)
        mix = self.expected_papers * self._recent(
            rate, self.size * self.maturity[:, None] + self.trust, PROFILE_DECAY
        )
        return mix / mix.sum()

    @cached_property
    def _adjustment(self) -> np.ndarray:
        """Years by editions: least squares for "edition = its year + its venue", read at the expected mix."""
        years, venues = self.shape
        weights = self.size * self.trust
        in_year = weights / weights.sum(axis=1, keepdims=True)
        mean = np.zeros((years, len(self)))
        mean[self.step, np.arange(len(self))] = in_year[self.step, self.venue]
        # A venue's profile drifts, so its newest editions say most about it.
        weights = weights * PROFILE_DECAY ** np.minimum(self.age[:, None], 12)
        contrast = (np.eye(venues)[self.venue] - in_year[self.step]).T * weights[self.step, self.venue]
        normal = np.diag(weights.sum(axis=0)) - weights.T @ in_year
        # The ridge gives to the years whatever venues that never overlap cannot settle.
        profiles = np.linalg.solve(normal + 1e-3 * np.diag(weights.sum(axis=0)), contrast)
        return mean + (self.expected_mix - in_year) @ profiles

    def at_expected_mix(self, tallies: np.ndarray) -> np.ndarray:
        """Each year's shares had its venues been the next year's. `tallies` are editions by ... by topics."""
        mixes = tallies / np.maximum(tallies.sum(axis=-1, keepdims=True), 1e-30)
        shares = np.tensordot(self._adjustment, mixes, 1).clip(min=0) + 1e-12
        return shares / shares.sum(axis=-1, keepdims=True)

    def shares(self, weights: np.ndarray | None = None, topics: np.ndarray | None = None) -> np.ndarray:
        """Years by topics, at the expected mix. `topics` replaces the papers' own."""
        count = len(self.history.topic_ids)
        cells = self.of_paper * count + (self.history.papers.topic.to_numpy() if topics is None else topics)
        return self.at_expected_mix(np.bincount(cells, weights, len(self) * count).reshape(-1, count))

    def recency(self, decay: float) -> np.ndarray:
        """Row t weighs the years up to t, and sums to one. A year with few papers behind it weighs less."""
        years = self.history.years
        gap = np.median(np.diff(years)) if len(years) > 1 else 1
        age = (years[:, None] - years) / gap
        usual = pd.Series(self.evidence).rolling(5, min_periods=1).median().to_numpy()
        weights = (age >= 0) * decay ** np.abs(age) * np.minimum(self.evidence / usual[:, None], 1.25)
        return weights / weights.sum(axis=1, keepdims=True)
