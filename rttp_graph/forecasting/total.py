"""The total score of a coming year, forecast apart from the shares."""

import numpy as np

from rttp_graph.forecasting.venues import Editions

RATE_DECAY = 0.35
FALL_YEARS = 4
MAX_FALL = 0.6


def yearly_total(editions: Editions) -> float:
    """Expected papers, times their expected citations where those are the measure."""
    papers = float(editions.expected_papers.sum())
    if editions.history.measure == "papers":
        return papers
    by_year = editions.history.papers.groupby("year").citations
    rates = by_year.mean().dropna()
    rates = rates[rates > 0].to_numpy()
    return papers * _next_rate(rates) if len(rates) else papers


def _next_rate(rates: np.ndarray) -> float:
    """Younger papers have had less time to be cited, so a steady fall in citations a paper goes on."""
    level = np.average(rates, weights=RATE_DECAY ** np.arange(len(rates))[::-1])
    falls = -np.diff(rates[-FALL_YEARS:])
    if len(falls) == 0 or np.median(falls) <= 0:
        return float(level)
    steadiness = max(falls.sum() / np.abs(falls).sum(), 0.0)
    continued = max(rates[-1] - np.median(falls), (1 - MAX_FALL) * rates[-1])
    return float(steadiness * continued + (1 - steadiness) * level)
