"""The total score of a coming year, forecast apart from the shares."""

import numpy as np

from rttp_graph.forecasting.impact import capped, group_means
from rttp_graph.forecasting.venues import Editions

MAX_MEANS = 10
MAX_EXCESS = 1.25
RATE_DECAY = 0.6
FALL_YEARS = 5
MAX_FALL = 0.6


def yearly_total(editions: Editions) -> float:
    """Expected papers, times their expected citations where those are the measure."""
    papers = float(editions.expected_papers.sum())
    if editions.history.measure == "papers":
        return papers
    counts, years = editions.history.papers.citations.to_numpy(), editions.history.step
    ordinary = capped(counts + 1, years, MAX_MEANS) - 1
    rates = group_means(ordinary, years)
    if not (rates > 0).any():
        return papers
    # Blockbusters come at random, so their part is spread over all years.
    excess = min(np.nansum(counts) / np.nansum(ordinary), MAX_EXCESS)
    return papers * _next_rate(rates[rates > 0]) * float(excess)


def _next_rate(rates: np.ndarray) -> float:
    """Younger papers have had less time to be cited, so a steady fall in citations a paper goes on."""
    level = np.average(rates, weights=RATE_DECAY ** np.arange(len(rates))[::-1])
    falls = -np.diff(rates[-FALL_YEARS:])
    if len(falls) == 0 or falls.sum() <= 0:
        return float(level)
    steadiness = (falls.sum() / np.abs(falls).sum()) ** 2
    continued = max(rates[-1] - max(np.median(falls), 0.0), (1 - MAX_FALL) * rates[-1])
    return float(steadiness * continued + (1 - steadiness) * min(level, rates[-2:].mean()))
