"""Baselines that extend a table of series, applied once to the shares and once to the scores."""

import warnings
from abc import abstractmethod

import numpy as np
import pandas as pd

from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.models.base import ETA, Model, Prediction, series, windows


class SeriesModel(Model):
    def predict(self, history: History, horizon: int) -> Prediction:
        tables = series(history, history.shares), series(history, history.scores)
        return Prediction.of(*(self.extend(table, horizon) for table in tables))

    @abstractmethod
    def extend(self, table: np.ndarray, horizon: int) -> np.ndarray:
        """The `horizon` rows that follow `table`."""


class LastYear(SeriesModel):
    name = "last-year"

    def extend(self, table: np.ndarray, horizon: int) -> np.ndarray:
        return np.tile(table[-1], (horizon, 1))


class MeanOfEarlyYears(SeriesModel):
    """The mean of the last five years, or of as many as there are."""

    name = "mey"

    @property
    def settings(self) -> dict[str, float | int | str]:
        return {"eta": ETA}

    def extend(self, table: np.ndarray, horizon: int) -> np.ndarray:
        return np.tile(table[-ETA:].mean(axis=0), (horizon, 1))


class Ewma(SeriesModel):
    """A mean in which each year weighs half as much as the next."""

    name = "ewma"
    smoothing = 0.5

    @property
    def settings(self) -> dict[str, float | int | str]:
        return {"smoothing": self.smoothing}

    def extend(self, table: np.ndarray, horizon: int) -> np.ndarray:
        return np.tile(pd.DataFrame(table).ewm(alpha=self.smoothing).mean().to_numpy()[-1], (horizon, 1))


class LinearRegression(SeriesModel):
    """One regression, over all topics, of a year on the five before it."""

    name = "lr"
    min_years = ETA + 2

    @property
    def settings(self) -> dict[str, float | int | str]:
        return {"eta": ETA}

    def extend(self, table: np.ndarray, horizon: int) -> np.ndarray:
        from sklearn import linear_model

        runs = windows(table, ETA + 1).transpose(0, 2, 1).reshape(-1, ETA + 1)
        regression = linear_model.LinearRegression().fit(runs[:, :-1], runs[:, -1])
        for _ in range(horizon):
            table = np.vstack([table, regression.predict(table[-ETA:].T).clip(min=0)])
        return table[-horizon:]


class Arima(SeriesModel):
    """One ARIMA(0, 1, 1) for each topic: of the orders that so few years can support, the usual one."""

    name = "arima"
    min_years = ETA
    order = (0, 1, 1)

    @property
    def settings(self) -> dict[str, float | int | str]:
        return {"order": str(self.order)}

    def extend(self, table: np.ndarray, horizon: int) -> np.ndarray:
        return np.column_stack([self._extend_one(values, horizon) for values in table.T])

    def _extend_one(self, values: np.ndarray, horizon: int) -> np.ndarray:
        from statsmodels.tsa.arima.model import ARIMA

        if np.ptp(values) < 1e-9:
            return np.full(horizon, values[-1])
        scale = values.std()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # every short series draws a warning about its starting values
            fitted = ARIMA(values / scale, order=self.order).fit(cov_type="none")
        return fitted.forecast(horizon) * scale
