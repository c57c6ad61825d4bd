"""The default EPN's inputs at every origin: a level, signs that it will move, and the years behind them."""

from dataclasses import dataclass

import numpy as np

from rttp_graph.forecasting.channels import Channel
from rttp_graph.forecasting.intervals import Noise
from rttp_graph.forecasting.venues import Editions

# Of the EWMAs, from one year to the one before it.
FAST, LEVEL, SLOW = 0.15, 0.5, 0.8
CLEAR_VARIANCES = 2.0

# Each signal's effect on next year's share before the corpus has its say: a mean and a standard deviation.
PRIOR_EFFECTS = {
    "jump": (-0.15, 0.1),
    "clear_jump": (0.4, 0.1),
    "near_jump": (0.35, 0.2),
    "momentum": (-0.15, 0.1),
    "clear_momentum": (0.4, 0.1),
    "soft_momentum": (0.3, 0.15),
    "near_momentum": (0.55, 0.2),
    "lift": (-0.05, 0.1),
    "near_lift": (0.75, 0.25),
    "received": (0.05, 0.05),
    "size": (-0.02, 0.04),
}


@dataclass(frozen=True)
class Signals:
    """The first axis is the origin; nothing in a row depends on later years but the mix of venues."""

    level: np.ndarray
    """Origins by topics: an EWMA of the share"""
    effects: np.ndarray
    """Origins by topics by `PRIOR_EFFECTS`: what each signal would add to the share at an effect of one"""
    series: np.ndarray
    """Origins by topics by η + 1 years by channels, relative to their levels; it ends a year later"""

    @classmethod
    def of(cls, channels: np.ndarray, editions: Editions, noise: Noise, eta: int) -> "Signals":
        years, topics, _ = channels.shape
        fast, level, slow = (
            np.tensordot(editions.recency(decay), channels, 1) for decay in (FAST, LEVEL, SLOW)
        )
        floor = 0.1 / topics

        def gap(a: np.ndarray, b: np.ndarray | float) -> np.ndarray:
            """A log ratio that stays within ±2, and near zero between two tiny shares."""
            return 2 * (a - b) / (a + b + 2 * floor)

        def clear(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            """The gap, as far as it stands out from sampling noise."""
            variance = CLEAR_VARIANCES * noise.sampling.mean() * (a + b + floor) / 2
            return gap(a, b) * (1 - 1 / (1 + ((a - b) ** 2 / variance) ** 2))

        jump, momentum = gap(fast, level), gap(level, slow)
        share, papers = level[..., Channel.SCORE], level[..., Channel.PAPERS]
        signals = {
            "jump": jump[..., Channel.PAPERS],
            "clear_jump": clear(fast[..., Channel.PAPERS], papers),
            "near_jump": jump[..., Channel.NEAR_PAPERS],
            "momentum": momentum[..., Channel.PAPERS],
            "clear_momentum": clear(papers, slow[..., Channel.PAPERS]),
            "soft_momentum": momentum[..., Channel.SOFT_PAPERS],
            "near_momentum": momentum[..., Channel.NEAR_PAPERS],
            "lift": gap(share, papers),
            "near_lift": gap(level[..., Channel.NEAR_SCORE], level[..., Channel.NEAR_PAPERS]),
            "received": gap(level[..., Channel.RECEIVED], papers),
            "size": gap(share, 1 / topics),
        }
        stacked = np.stack([signals[name] for name in PRIOR_EFFECTS], axis=-1)
        centred = stacked - (share[..., None] * stacked).sum(axis=1, keepdims=True)
        steps = np.arange(years)[:, None] + np.arange(1 - eta, 2)
        series = gap(channels[steps.clip(0, years - 1)], level[:, None]) * (steps >= 0)[..., None, None]
        return cls(share, share[..., None] * centred, series.transpose(0, 2, 1, 3))
