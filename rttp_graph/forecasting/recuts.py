"""Training data for the default EPN: the past, cut into other topics many times over."""

from dataclasses import dataclass

import numpy as np

from rttp_graph.forecasting.channels import Channel, recut_channels
from rttp_graph.forecasting.intervals import Noise
from rttp_graph.forecasting.signals import Signals
from rttp_graph.forecasting.venues import Editions

HORIZONS = 3
RECUTS = 12
CUT_YEARS = 8  # the newest origins, at which cuts are made in turn
LATER_WINDOWS = 4  # the origins that one cut serves
YEAR_DECAY = 0.9


@dataclass(frozen=True)
class Windows:
    signals: Signals
    """One row a window"""
    change: np.ndarray
    """Windows by topics by horizons: the later share less the level"""
    weight: np.ndarray
    """The same shape. All cuts of a year together weigh one year at most; a year to come weighs nothing."""


def training_windows(editions: Editions, noise: Noise, eta: int, random: np.random.Generator) -> Windows:
    years = len(editions.age)
    parts: list[tuple[np.ndarray, ...]] = []
    firsts = [years - 2 - number % min(CUT_YEARS, years - 2) for number in range(RECUTS)]
    for first, channels in zip(firsts, recut_channels(editions, firsts, random), strict=True):
        signals = Signals.of(channels, editions, noise, eta)
        origins = np.arange(first, min(first + LATER_WINDOWS, years - 1))
        later = channels[_targets(origins).clip(max=years - 1), :, Channel.SCORE].transpose(0, 2, 1)
        parts.append(
            (origins, later, signals.level[origins], signals.effects[origins], signals.series[origins])
        )
    origins, later, level, effects, series = (np.concatenate(column) for column in zip(*parts, strict=True))
    full = np.minimum(editions.evidence / np.median(editions.evidence[-CUT_YEARS:]), 1.0)
    worth = np.pad(YEAR_DECAY ** np.arange(years)[::-1] * editions.maturity * full, (0, HORIZONS))
    of_window = worth[_targets(origins)] * (full[origins] / np.bincount(origins)[origins])[:, None]
    # The variance of a share grows with it.
    of_topic = 2 / (level * level.shape[1] + 1)
    weight = of_window[:, None] * of_topic[..., None]
    return Windows(Signals(level, effects, series), later - level[..., None], weight)


def _targets(origins: np.ndarray) -> np.ndarray:
    return origins[:, None] + 1 + np.arange(HORIZONS)
