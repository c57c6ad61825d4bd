"""How much each paper weighs in its edition, given how young and how skewed citation counts are."""

import numpy as np
import pandas as pd

from rttp_graph.forecasting.history import History
from rttp_graph.settings import Measure

# Citations credited to every paper before its own are read. Where papers have far fewer than this,
# as in the newest year, all weigh about the same and a citation share becomes a paper share.
PRIOR_CITATIONS = 2.0
# No paper counts for more than this many average ones: a blockbuster does not repeat.
MAX_IMPACT = 5.0
# A year is too young to judge a forecast by when its papers average fewer citations than this...
MATURE_CITATIONS = 1.0
# ...and less than this part of the best year before it.
MATURE_PART = 0.3


def impact(history: History, power: float = 1.0) -> np.ndarray:
    """Each paper's citations relative to its edition's mean, shrunk toward one; one where unknown."""
    papers = history.papers
    if history.measure == "papers":
        return np.ones(len(papers))
    edition = [papers.year, papers.venue]
    credited = papers.citations + PRIOR_CITATIONS
    for _ in range(3):  # a blockbuster inflates the mean that caps it
        mean = credited.groupby(edition, observed=True).transform("mean")
        credited = credited.clip(upper=MAX_IMPACT * mean)
    weights = credited**power
    return (weights / weights.groupby(edition, observed=True).transform("mean")).fillna(1.0).to_numpy()


def mature_years(papers: pd.DataFrame, measure: Measure, enough: float = MATURE_CITATIONS) -> np.ndarray:
    """The years whose shares are settled, judged from the counts alone."""
    mean = papers.groupby("year").citations.mean().fillna(0.0)
    if measure == "citations":
        mean = mean[(mean > 0) & (mean >= np.minimum(enough, MATURE_PART * mean.cummax()))]
    return mean.index.to_numpy()


def maturity(history: History) -> np.ndarray:
    """For each year, from 0 to 1: how much of its papers' weights their own citations decide."""
    if history.measure == "papers":
        return np.ones(len(history.years))
    counts = history.papers.citations.clip(upper=100 * PRIOR_CITATIONS)
    mean = counts.groupby(history.step).mean().fillna(0.0).to_numpy()
    return mean / (mean + PRIOR_CITATIONS)
