"""The interface that every forecaster has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from rttp_graph.forecasting.history import History, shares_of

ETA = 5  # the known years that a model reads, as in the paper
ALPHA = 0.5  # the part of the future in what an EPN's decoder reads in training


@dataclass(frozen=True)
class Prediction:
    """Years ahead by topics. Both are non-negative, and each row of `shares` sums to one."""

    shares: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, shares: np.ndarray, scores: np.ndarray) -> "Prediction":
        return cls(shares_of(shares.clip(min=0) + 1e-12), scores.clip(min=0))


class Model(ABC):
    name: ClassVar[str]
    years_per_fit: ClassVar[int] = 1
    """How many past origins share one fit when the model's track record is replayed"""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @property
    def settings(self) -> dict[str, float | int | str]:
        return {}

    @property
    def min_years(self) -> int:
        return 1

    def usable_years(self, history: History) -> int:
        return int(history.scored.sum())

    def can_fit(self, history: History) -> bool:
        return self.usable_years(history) >= self.min_years

    def shortfall(self, history: History, label: str = "") -> str:
        return (
            f"{label or self.name} needs {self.min_years} years of data and has {self.usable_years(history)}"
        )

    def fit(self, history: History) -> None:  # noqa: B027 (a model with nothing to learn keeps this)
        """Learn from `history`. Later predictions may be from longer histories of the same topics."""

    @abstractmethod
    def predict(self, history: History, horizon: int) -> Prediction: ...


def series(history: History, table: np.ndarray) -> np.ndarray:
    """The years of `table` that have shares. An unknown cell takes the topic's nearest known value."""
    return pd.DataFrame(table[history.scored]).ffill().bfill().fillna(0.0).to_numpy()


def windows(table: np.ndarray, length: int) -> np.ndarray:
    """Every run of `length` years: runs by years by topics."""
    return np.stack([table[start : start + length] for start in range(len(table) - length + 1)])
