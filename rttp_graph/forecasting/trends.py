"""Call a topic emerging, rising or fading only on evidence that chance and artefacts do not explain."""

import numpy as np
import pandas as pd
from scipy import stats

from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.impact import impact
from rttp_graph.forecasting.intervals import clumping, topic_ages
from rttp_graph.forecasting.venues import Editions

WINDOW = 8
DAMPING = 0.5  # the power of a paper's impact: a trend must not rest on a few papers
MIN_YEARS = 4
BASE_YEARS = 3
FALSE_DISCOVERY_RATE = 0.1
MIN_YEARLY_CHANGE = 0.03
MIN_Z_WITHOUT_A_YEAR = 1.3
POOLED_FREEDOM = 10  # how many of a topic's own residuals the other topics' are worth
EMERGING_YEARS = 4


def trends(history: History) -> pd.DataFrame:
    """topic_id, trend, base_share, yearly_change (the fitted change as a part of the topic's share)."""
    editions = Editions(history)
    weights = impact(history, DAMPING)
    shares = editions.shares(weights)
    base = np.average(shares[-BASE_YEARS:], axis=0, weights=editions.evidence[-BASE_YEARS:])
    trend = np.full(len(base), "steady", dtype=object)
    change = np.zeros(len(base))
    if len(shares) >= MIN_YEARS:
        in_window = (np.arange(len(shares)) >= len(shares) - WINDOW).astype(float)
        change, sure = _test_slopes(
            history.years[-WINDOW:],
            shares[-WINDOW:],
            editions.evidence[-WINDOW:],
            clumping(history, weights, in_window),
        )
        young = topic_ages(history) <= min(EMERGING_YEARS, len(shares) - 2)
        trend[sure & (change < 0)] = "fading"
        trend[sure & (change > 0)] = "rising"
        trend[sure & (change > 0) & young] = "emerging"
    return pd.DataFrame(
        {"topic_id": history.topic_ids, "trend": trend, "base_share": base, "yearly_change": change}
    )


def _test_slopes(
    years: np.ndarray, shares: np.ndarray, papers: np.ndarray, clumps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's relative slope, and whether it is large, significant and not one year's doing."""
    level = np.average(shares, axis=0, weights=papers)
    slope, spread, residuals = _fit_lines(years, shares, papers)
    sampling = clumps * np.maximum(level * (1 - level), 1 / papers.sum())
    own_freedom = len(years) - 2
    own = papers @ residuals**2 / own_freedom / sampling
    dispersion = (own_freedom * own + POOLED_FREEDOM * own.mean()) / (own_freedom + POOLED_FREEDOM)
    variance = sampling * np.maximum(dispersion, 0.5)
    freedom = own_freedom + min(POOLED_FREEDOM, own_freedom * (len(level) - 1))
    chance = 2 * stats.t.sf(np.abs(slope) * np.sqrt(spread / variance), freedom)
    sure = stats.false_discovery_control(chance) <= FALSE_DISCOVERY_RATE
    for kept in ~np.eye(len(years), dtype=bool):
        other_slope, other_spread, _ = _fit_lines(years[kept], shares[kept], papers[kept])
        sure &= np.sign(slope) * other_slope * np.sqrt(other_spread / variance) >= MIN_Z_WITHOUT_A_YEAR
    change = slope / np.maximum(level, 1e-6)
    return change, sure & (np.abs(change) >= MIN_YEARLY_CHANGE)


def _fit_lines(
    years: np.ndarray, shares: np.ndarray, papers: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray]:
    """Weighted least squares: slopes, the years' sum of squares, and residuals."""
    time = years - np.average(years, weights=papers)
    spread = float(papers @ time**2)
    slope = (papers * time) @ shares / spread
    return slope, spread, shares - np.average(shares, axis=0, weights=papers) - np.outer(time, slope)
