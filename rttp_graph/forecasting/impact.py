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
BEGUN_PART = 0.25  # a year with less than this part of the usual papers has only begun to load


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean of each group's known values; NaN where it has none."""
    known = np.bincount(groups, ~np.isnan(values))
    return np.bincount(groups, np.nan_to_num(values)) / np.where(known > 0, known, np.nan)


def capped(values: np.ndarray, groups: np.ndarray, means: float = MAX_IMPACT) -> np.ndarray:
    """No value above `means` times its group's mean."""
    for _ in range(8):  # a blockbuster inflates the mean that caps it
        values = np.minimum(values, means * group_means(values, groups)[groups])
    return values


def impact(history: History, groups: np.ndarray, power: float = 1.0) -> np.ndarray:
    """Each paper's citations relative to its group's mean, shrunk toward one; one where unknown."""
    if history.measure == "papers":
        return np.ones(len(groups))
    weights = capped(history.papers.citations.to_numpy() + PRIOR_CITATIONS, groups) ** power
    return np.nan_to_num(weights / group_means(weights, groups)[groups], nan=1.0)


def maturity(history: History) -> np.ndarray:
    """For each year, from 0 to 1: how much of its papers' weights their own citations decide."""
    if history.measure == "papers":
        return np.ones(len(history.years))
    credited = capped(history.papers.citations.to_numpy() + PRIOR_CITATIONS, history.step)
    return np.nan_to_num(1 - PRIOR_CITATIONS / group_means(credited, history.step))


def mature_years(papers: pd.DataFrame, measure: Measure, enough: float = MATURE_CITATIONS) -> np.ndarray:
    """The years whose shares are settled, judged from the counts alone."""
    mean = papers.groupby("year").citations.mean().fillna(0.0)
    if measure == "citations":
        mean = mean[(mean > 0) & (mean >= np.minimum(enough, MATURE_PART * mean.cummax()))]
    return mean.index.to_numpy()


def judging_years(papers: pd.DataFrame, measure: Measure) -> np.ndarray:
    """The years that a forecast can be judged by: mature, and more than begun."""
    sizes = papers.groupby("year").size()
    begun = sizes < BEGUN_PART * sizes.rolling(3, min_periods=1).median().shift()
    return np.setdiff1d(mature_years(papers, measure), sizes.index[begun])
