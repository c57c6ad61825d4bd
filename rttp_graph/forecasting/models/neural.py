"""Training for the networks that read raw scores: the paper's EPN and its neural baselines."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.models.base import ETA, Model, Prediction, series, windows
from rttp_graph.forecasting.models.training import Adam, best_device, seeded

VALIDATION_PART = 1 / 8  # the paper's 10% beside its 70%
BATCH_WINDOWS = 32


class WindowModel(Model):
    """Maps η years of all topics' scores to the next year's: MSE (Eq. 12), Adam, early stopping."""

    years_per_fit = 100
    learning_rate: ClassVar[float] = 0.01
    max_epochs: ClassVar[int] = 200
    patience: ClassVar[int] = 20

    def __init__(self, seed: int = 0, eta: int = ETA) -> None:
        super().__init__(seed)
        self.eta = eta

    @property
    def settings(self) -> dict[str, float | int | str]:
        return {"eta": self.eta, "learning_rate": self.learning_rate, "max_epochs": self.max_epochs}

    @property
    def min_years(self) -> int:
        return self.eta + 2  # a window to train on, and one to stop by

    @abstractmethod
    def build(self, topics: int) -> nn.Module:
        """A network from windows by years by topics to windows by topics."""

    def training_output(self, runs: Tensor) -> Tensor:
        """The prediction of each run's last year."""
        return self.network(runs[:, :-1])

    def fit(self, history: History) -> None:
        scores = series(history, history.scores)
        # One shift and scale for all topics and years leaves the minimum of Eq. 12 where it is.
        self.shift, self.scale = float(scores.mean()), float(scores.std()) or 1.0
        runs = self._standard(windows(scores, self.eta + 1))
        held_out = min(max(1, round(VALIDATION_PART * len(scores))), len(runs) - 1)
        with seeded(self.seed):
            self.network = self.build(scores.shape[1]).to(best_device())
        self._train(runs[:-held_out], runs[-held_out:])

    def _train(self, training: Tensor, validation: Tensor) -> None:
        parameters = list(self.network.parameters())
        optimiser = Adam(parameters)
        best = [parameter.detach().clone() for parameter in parameters]
        best_error, best_epoch = float("inf"), 0
        for epoch in range(self.max_epochs):
            for batch in training.split(BATCH_WINDOWS):
                loss = nn.functional.mse_loss(self.training_output(batch), batch[:, -1])
                optimiser.descend(loss, self.learning_rate)
            with torch.no_grad():
                error = nn.functional.mse_loss(self.network(validation[:, :-1]), validation[:, -1]).item()
            if error < best_error:
                best_error, best_epoch = error, epoch
                _copy(parameters, best)
            elif epoch - best_epoch >= self.patience:
                break
        _copy(best, parameters)

    def predict(self, history: History, horizon: int) -> Prediction:
        known = self._standard(series(history, history.scores)[None, -self.eta :])
        with torch.no_grad():
            for _ in range(horizon):
                known = torch.cat([known, self.network(known[:, -self.eta :])[:, None]], dim=1)
        scores = known[0, -horizon:].cpu().double().numpy() * self.scale + self.shift
        return Prediction.of(scores, scores)

    def _standard(self, scores: np.ndarray) -> Tensor:
        return torch.tensor((scores - self.shift) / self.scale, dtype=torch.float32, device=best_device())


@torch.no_grad()
def _copy(sources: list, targets: list) -> None:
    for source, target in zip(sources, targets, strict=True):
        target.copy_(source)
