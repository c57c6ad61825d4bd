"""The default EPN's starting point, which also stands in for a model that has too few years."""

import numpy as np

from rttp_graph.forecasting.channels import score_shares
from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.models.base import Model, Prediction
from rttp_graph.forecasting.signals import LEVEL
from rttp_graph.forecasting.total import yearly_total
from rttp_graph.forecasting.venues import Editions


class AdjustedEwma(Model):
    """An EWMA of shares, with young and extreme counts discounted, at the next year's mix of venues."""

    name = "adjusted-ewma"

    @property
    def settings(self) -> dict[str, float | int | str]:
        return {"decay": LEVEL}

    def usable_years(self, history: History) -> int:
        return len(history.years)

    def predict(self, history: History, horizon: int) -> Prediction:
        editions = Editions(history)
        shares = np.tile(editions.recency(LEVEL)[-1] @ score_shares(editions), (horizon, 1))
        return Prediction.of(shares, shares * yearly_total(editions))
