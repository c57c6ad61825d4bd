"""A model's track record: what it would have said at past origins, beside what then happened."""

from dataclasses import dataclass

import numpy as np

from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.impact import judging_years
from rttp_graph.forecasting.intervals import Intervals, Noise
from rttp_graph.forecasting.models.base import Model
from rttp_graph.forecasting.venues import Editions

ORIGINS = 6
MIN_KNOWN_YEARS = 2


@dataclass(frozen=True)
class Origin:
    history: History
    noise: Noise
    truth: np.ndarray
    """The shares of the years that followed, as steps ahead by topics; NaN where unknown or immature"""


def past_origins(history: History, horizon: int) -> list[Origin]:
    """The newest years that are followed by one with settled shares, oldest first."""
    settled = np.isin(history.years, judging_years(history.papers, history.measure))
    truth = np.where(settled[:, None], history.shares, np.nan)
    truth = np.pad(truth, ((0, horizon), (0, 0)), constant_values=np.nan)
    targets = [step for step in np.flatnonzero(settled) if step >= MIN_KNOWN_YEARS][-ORIGINS:]
    pasts = {step: history.through(history.years[step - 1]) for step in targets}
    return [
        Origin(past, Noise.of(Editions(past)), truth[step : step + horizon]) for step, past in pasts.items()
    ]


class TrackRecord:
    """Replays `model` at each origin where it has the years it needs. This refits the model."""

    def __init__(self, model: Model, origins: list[Origin]) -> None:
        self.origins = [origin for origin in origins if model.can_fit(origin.history)]
        self.shares = []
        for number, origin in enumerate(self.origins):
            if number % model.years_per_fit == 0:
                model.fit(origin.history)
            self.shares.append(model.predict(origin.history, len(origin.truth)).shares)

    def intervals(self, shares: np.ndarray, noise: Noise, origins: int | None = None) -> Intervals:
        """Intervals around `shares`, from the errors at the first `origins` origins, or at all."""
        record = list(zip(self.origins, self.shares, strict=True))[:origins]
        errors = [origin.noise.standardise(said, origin.truth)[: len(shares)] for origin, said in record]
        return Intervals(shares, noise, errors)
