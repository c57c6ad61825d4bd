"""The paper's network at a size that the data can support: one set of weights serves every topic."""

from torch import Tensor, nn

from rttp_graph.forecasting.models import layers

WIDTH, HEADS = 16, 2


class PooledNetwork(nn.Module):
    def __init__(self, channels: int, horizons: int) -> None:
        super().__init__()
        self.embedding = layers.Embedding(channels, WIDTH)
        self.across_years = layers.encoder_layer(WIDTH, HEADS)
        self.across_topics = layers.encoder_layer(WIDTH, HEADS)
        self.perception = layers.EnhancedPerception(WIDTH, channels)
        self.decoder = layers.decoder_layer(WIDTH, HEADS)
        self.mlp = layers.mlp(WIDTH, horizons)
        for parameter in self.mlp[-1].parameters():
            nn.init.zeros_(parameter)  # untrained, it corrects nothing

    def forward(
        self, known: Tensor, level: Tensor, shifted: Tensor | None = None, alpha: float = 0.0
    ) -> Tensor:
        """Changes of the shares `level` (windows by topics), as windows by topics by horizons.

        `known` and `shifted` are windows by topics by years by channels.
        """
        windows, topics = level.shape
        years = self.across_years(self.embedding(known.flatten(0, 1)))
        field = self.across_topics(years[:, -1].reshape(windows, topics, WIDTH))
        memory = years + field.reshape(-1, 1, WIDTH)
        perceived = self.perception(memory, None if shifted is None else shifted.flatten(0, 1), alpha)
        hidden = self.decoder(self.embedding(perceived)[:, -1:], memory)
        growth = self.mlp(hidden).tanh().reshape(windows, topics, -1)
        share = level[..., None]
        return share * (growth - (share * growth).sum(dim=1, keepdim=True))
