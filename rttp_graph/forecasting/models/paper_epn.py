"""The enhanced prediction network as published (sections 4.2 and 4.3), on raw scores."""

from torch import Tensor, nn

from rttp_graph.forecasting.models import layers
from rttp_graph.forecasting.models.base import ALPHA, ETA
from rttp_graph.forecasting.models.neural import WindowModel


class PaperNetwork(nn.Module):
    def __init__(self, topics: int, width: int, heads: int, depth: int, alpha: float) -> None:
        super().__init__()
        self.alpha = alpha
        self.embedding = layers.Embedding(topics, width)
        self.encoder = nn.Sequential(*(layers.encoder_layer(width, heads) for _ in range(depth)))
        self.perception = layers.EnhancedPerception(width, topics)
        self.decoder = nn.ModuleList(layers.decoder_layer(width, heads) for _ in range(depth))
        self.mlp = layers.mlp(width, topics)

    def forward(self, known: Tensor, shifted: Tensor | None = None) -> Tensor:
        """`known` is s; `shifted` is s', which ends on the target and exists only in training."""
        memory = self.encoder(self.embedding(known))
        hidden = self.embedding(self.perception(memory, shifted, self.alpha))
        for layer in self.decoder:
            hidden = layer(hidden, memory)
        return self.mlp(hidden[:, -1])


class PaperEpn(WindowModel):
    name = "paper-epn"
    learning_rate = 1e-4
    max_epochs = 60
    patience = 10
    width, heads, depth = 512, 8, 6

    def __init__(self, seed: int = 0, eta: int = ETA, alpha: float = ALPHA) -> None:
        super().__init__(seed, eta)
        self.alpha = alpha

    @property
    def settings(self) -> dict[str, float | int | str]:
        size = {"width": self.width, "heads": self.heads, "layers": self.depth}
        return {**super().settings, "alpha": self.alpha, **size}

    def build(self, topics: int) -> nn.Module:
        return PaperNetwork(topics, self.width, self.heads, self.depth, self.alpha)

    def training_output(self, runs: Tensor) -> Tensor:
        return self.network(runs[:, :-1], runs[:, 1:])
