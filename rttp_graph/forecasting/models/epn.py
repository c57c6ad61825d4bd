"""The default EPN: a level, a linear path from signals to its change, and a network for what that misses."""

import numpy as np
import torch
from torch import Tensor

from rttp_graph.forecasting.channels import Channel, channels
from rttp_graph.forecasting.history import History, shares_of
from rttp_graph.forecasting.intervals import Noise
from rttp_graph.forecasting.models.base import ALPHA, ETA, Model, Prediction
from rttp_graph.forecasting.models.pooled_network import HEADS, WIDTH, PooledNetwork
from rttp_graph.forecasting.models.training import Adam, one_thread, seeded
from rttp_graph.forecasting.recuts import HORIZONS, RECUTS, Windows, training_windows
from rttp_graph.forecasting.signals import PRIOR_EFFECTS, Signals
from rttp_graph.forecasting.total import yearly_total
from rttp_graph.forecasting.venues import Editions

PRIOR_REACH = (1.0, 1.3, 1.5)  # a trend goes on, ever more slowly
STEPS = 24
BATCH_TOPICS = 160
LEARNING_RATE = 0.005
NETWORK_PART = 0.5
LEAST_PART = 0.25  # of its level, which a share keeps whatever the signals say


class Epn(Model):
    name = "epn"
    min_years = 3
    years_per_fit = 3

    def __init__(self, seed: int = 0, eta: int = ETA, alpha: float = ALPHA) -> None:
        super().__init__(seed)
        self.eta, self.alpha = eta, alpha

    @property
    def settings(self) -> dict[str, float | int | str]:
        size = {"width": WIDTH, "heads": HEADS, "layers": 1}
        return {"eta": self.eta, "alpha": self.alpha, **size, "recuts": RECUTS, "steps": STEPS}

    def usable_years(self, history: History) -> int:
        return len(history.years)

    def fit(self, history: History) -> None:
        random = np.random.default_rng(self.seed)
        editions = Editions(history)
        windows = training_windows(editions, Noise.of(editions), self.eta, random)
        self.effects = np.column_stack([_fit_effects(windows, ahead) for ahead in range(HORIZONS)])
        with seeded(self.seed):
            self.network = PooledNetwork(len(Channel), HORIZONS)
        with one_thread():
            self._train(windows, random)

    def _train(self, windows: Windows, random: np.random.Generator) -> None:
        count, topics = windows.signals.level.shape
        # The network learns only what no linear path could, or it would undo the prior.
        best = np.column_stack([_fit_effects(windows, ahead, 100.0) for ahead in range(HORIZONS)])
        missed = windows.change - windows.signals.effects @ best
        series, level, target, weight = map(
            _tensor, (windows.signals.series, windows.signals.level, missed, windows.weight * topics**2)
        )
        optimiser = Adam(self.network.parameters())
        for step in range(STEPS):
            batch = torch.tensor(random.permutation(count)[: max(1, BATCH_TOPICS // topics)])
            # α falls to zero halfway, so training ends on history alone, as prediction runs.
            alpha = self.alpha * max(0.0, 1 - 2 * step / STEPS)
            said = self.network(series[batch, :, :-1], level[batch], series[batch, :, 1:], alpha)
            loss = (weight[batch] * (said - target[batch]) ** 2).mean()
            optimiser.descend(loss, LEARNING_RATE * (1 - step / STEPS))

    def predict(self, history: History, horizon: int) -> Prediction:
        editions = Editions(history)
        signals = Signals.of(channels(editions), editions, Noise.of(editions), self.eta)
        with torch.no_grad(), one_thread():
            correction = self.network(_tensor(signals.series[-1:, :, :-1]), _tensor(signals.level[-1:]))
        change = signals.effects[-1] @ self.effects + NETWORK_PART * correction[0].numpy()
        level = signals.level[-1]
        shares = shares_of(np.maximum(level + change.T[:horizon], LEAST_PART * level))
        return Prediction.of(shares, shares * yearly_total(editions))


def _fit_effects(windows: Windows, ahead: int, looseness: float = 1.0) -> np.ndarray:
    """Bayesian regression: the effects stay at the prior as far as the corpus is short or noisy."""
    prior, spread = PRIOR_REACH[ahead] * np.array(list(PRIOR_EFFECTS.values())).T
    signals = windows.signals.effects.reshape(-1, len(prior))
    missed = windows.change[..., ahead].ravel() - signals @ prior
    weight = windows.weight[..., ahead].ravel()
    variance = (weight @ missed**2 + 1e-12) / (weight.sum() + 1e-6)
    precision = (signals.T * weight) @ signals + np.diag(variance / (looseness * spread) ** 2)
    return prior + np.linalg.solve(precision, (signals.T * weight) @ missed)


def _tensor(values: np.ndarray) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)
