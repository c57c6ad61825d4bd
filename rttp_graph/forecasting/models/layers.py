"""The parts that the paper's EPN and the default EPN share."""

import torch
from torch import Tensor, nn


def positional_encoding(length: int, width: int) -> Tensor:
    """Eq. 5, for positions 1 to `length`."""
    angles = torch.arange(1, length + 1)[:, None] / 10000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


class Embedding(nn.Module):
    """Eq. 4: e = Φs + p."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.phi = nn.Linear(inputs, width, bias=False)

    def forward(self, sequence: Tensor) -> Tensor:
        positions = positional_encoding(sequence.shape[-2], self.phi.out_features)
        return self.phi(sequence) + positions.to(sequence.device)


class EnhancedPerception(nn.Module):
    """Eq. 10: the decoder's input is α s' + (1 - α) H W3 in training, and H W3 alone without s'."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.w3 = nn.Linear(width, outputs, bias=False)

    def forward(self, hidden: Tensor, shifted: Tensor | None, alpha: float) -> Tensor:
        historical = self.w3(hidden)
        return historical if shifted is None else alpha * shifted + (1 - alpha) * historical


def encoder_layer(width: int, heads: int) -> nn.TransformerEncoderLayer:
    """Eqs. 6 to 9: attention, then a ReLU network, each with a residual connection and layer norm."""
    return nn.TransformerEncoderLayer(width, heads, 4 * width, dropout=0.0, batch_first=True)


def decoder_layer(width: int, heads: int) -> nn.TransformerDecoderLayer:
    return nn.TransformerDecoderLayer(width, heads, 4 * width, dropout=0.0, batch_first=True)


def mlp(width: int, outputs: int) -> nn.Sequential:
    """Eq. 11."""
    return nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, outputs))
