"""The total score of a coming year, forecast apart from the shares."""

import numpy as np

from rttp_graph.forecasting.venues import Editions

MAX_MEANS = 10
RATE_DECAY = 0.6
FALL_YEARS = 5
MAX_FALL = 0.6


def yearly_total(editions: Editions) -> float:
    """Expected papers, times their expected citations where those are the measure."""
    papers = float(editions.expected_papers.sum())
    if editions.history.measure == "papers":
        return papers
    counts = editions.history.papers.citations
    years = editions.history.step
    capped = counts.clip(upper=MAX_MEANS * counts.groupby(years).transform("mean"))
    rates = capped.groupby(years).mean()
    if not (rates > 0).any():
        return papers
    # Blockbusters come at random: their part is spread over all years.
    return papers * _next_rate(rates[rates > 0].to_numpy()) * float(counts.sum() / capped.sum())


def _next_rate(rates: np.ndarray) -> float:
    """Younger papers have had less time to be cited, so a steady fall in citations a paper goes on."""
    level = np.average(rates, weights=RATE_DECAY ** np.arange(len(rates))[::-1])
    falls = -np.diff(rates[-FALL_YEARS:])
    if len(falls) == 0 or falls.sum() <= 0:
        return float(level)
    steadiness = (falls.sum() / np.abs(falls).sum()) ** 2
    continued = max(rates[-1] - max(np.median(falls), 0.0), (1 - MAX_FALL) * rates[-1])
    return float(steadiness * continued + (1 - steadiness) * min(level, rates[-2:].mean()))
