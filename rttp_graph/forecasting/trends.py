"""Call a topic emerging, rising or fading only on evidence that chance and artefacts do not explain."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special  # not scipy.stats, whose import takes longer than all the forecasts

from rttp_graph.forecasting.channels import score_shares
from rttp_graph.forecasting.impact import impact
from rttp_graph.forecasting.intervals import clumping, topic_ages
from rttp_graph.forecasting.venues import Editions

LONG_YEARS, SHORT_YEARS, MIN_YEARS = 10, 5, 4
BASE_YEARS = 3
EMERGING_YEARS = 4
DAMPING = 0.5  # the power of a paper's impact: a trend must not rest on a few papers
FALSE_DISCOVERY_RATE = 0.1
SHORT_PENALTY = 5  # on the p-values of the further tests, for looking more than once
MIN_YEARLY_CHANGE = 0.03
MIN_Z_WITHOUT_A_YEAR = 1.3
MAX_Z_AGAINST = 0.75
POOLED_FREEDOM = 10  # how many of a topic's own residuals the other topics' are worth


def trends(editions: Editions) -> pd.DataFrame:
    """topic_id, trend, base_share, yearly_change (the fitted change as a part of the topic's share)."""
    history = editions.history
    yearly = score_shares(editions)[-BASE_YEARS:]
    base = np.average(yearly, axis=0, weights=editions.evidence[-BASE_YEARS:])
    trend, change = np.full(len(base), "steady"), np.zeros(len(base))
    if len(history.years) >= MIN_YEARS:
        trend, change = _judge(editions)
    return pd.DataFrame(
        {"topic_id": history.topic_ids, "trend": trend, "base_share": base, "yearly_change": change}
    )


@dataclass(frozen=True)
class _Series:
    years: np.ndarray
    shares: np.ndarray
    """Years by topics"""
    papers: np.ndarray
    """Each year's weight"""

    def __getitem__(self, years: slice | np.ndarray) -> "_Series":
        return _Series(self.years[years], self.shares[years], self.papers[years])

    @property
    def level(self) -> np.ndarray:
        return np.average(self.shares, axis=0, weights=self.papers)

    @property
    def time(self) -> np.ndarray:
        return self.years - np.average(self.years, weights=self.papers)

    @property
    def slope(self) -> np.ndarray:
        """By weighted least squares."""
        return (self.papers * self.time) @ self.shares / (self.papers @ self.time**2)

    def z(self, variance: np.ndarray) -> np.ndarray:
        """The slope over its standard error, where one paper adds `variance`."""
        return self.slope * np.sqrt(self.papers @ self.time**2 / variance)


@dataclass(frozen=True)
class _Slopes:
    change: np.ndarray
    z: np.ndarray
    chance: np.ndarray
    """The p-value"""
    holds: np.ndarray
    """Whether the slope is large enough to matter, and is not one year's doing"""


def _judge(editions: Editions) -> tuple[np.ndarray, np.ndarray]:
    history = editions.history
    weights = impact(history, editions.of_paper, DAMPING)
    series = _Series(history.years, editions.shares(weights), editions.evidence)[-LONG_YEARS:]
    clumps = clumping(history, weights, np.isin(history.years, series.years).astype(float))
    long, short = _test_slopes(series, clumps), _test_slopes(series[-SHORT_YEARS:], clumps)
    ages = topic_ages(history)
    young = ages <= min(EMERGING_YEARS, len(series.years) - 2)
    arrival = np.where(young, _arrival_chance(series, clumps, ages), 1.0)
    chances = np.stack([long.chance, SHORT_PENALTY * short.chance, SHORT_PENALTY * arrival])
    by_long, by_short, by_arrival = chances <= discovery_threshold(chances.min(axis=0))
    by_short &= short.holds
    by_long &= long.holds & (np.sign(long.z) * short.z > -MAX_Z_AGAINST)  # unless it has since turned
    change = np.where(by_short & ~by_long, short.change, long.change)
    moving = by_long | by_short
    emerging = young & (change > 0) & (moving | by_arrival)
    names = ["emerging", "rising", "fading"]
    return np.select([emerging, moving & (change > 0), moving], names, "steady"), change


def discovery_threshold(chances: np.ndarray) -> float:
    """The largest p-value that passes Benjamini and Hochberg's procedure, or -1."""
    ranked = np.sort(chances)
    return ranked[ranked <= FALSE_DISCOVERY_RATE * np.arange(1, len(ranked) + 1) / len(ranked)].max(
        initial=-1
    )


def _test_slopes(series: _Series, clumps: np.ndarray) -> _Slopes:
    """A t-test whose variance is the sampling variance, times the scatter about the lines."""
    level, freedom = series.level, len(series.years) - 2
    residuals = series.shares - level - np.outer(series.time, series.slope)
    sampling = clumps * np.maximum(level * (1 - level), 1 / series.papers.sum())
    own = series.papers @ residuals**2 / freedom / sampling
    scatter = (freedom * own + POOLED_FREEDOM * own.mean()) / (freedom + POOLED_FREEDOM)
    variance = sampling * np.maximum(scatter, 0.5)
    z = series.z(variance)
    chance = 2 * special.stdtr(freedom + min(POOLED_FREEDOM, freedom * (len(level) - 1)), -np.abs(z))
    change = series.slope / np.maximum(level, 1e-6)
    holds = np.abs(change) >= MIN_YEARLY_CHANGE
    for others in ~np.eye(len(series.years), dtype=bool):
        holds &= np.sign(z) * series[others].z(variance) >= MIN_Z_WITHOUT_A_YEAR
    return _Slopes(change, z, chance, holds)


def _arrival_chance(series: _Series, clumps: np.ndarray, ages: np.ndarray) -> np.ndarray:
    """The binomial chance that a steady topic has so many of its sessions in its last `ages` years."""
    recent = np.arange(len(series.years))[::-1, None] < ages
    sessions = series.shares * series.papers[:, None] / clumps
    since, before = (sessions * recent).sum(axis=0), (sessions * ~recent).sum(axis=0)
    return special.betainc(since, before + 1, (series.papers @ recent / series.papers.sum()).clip(max=1))
