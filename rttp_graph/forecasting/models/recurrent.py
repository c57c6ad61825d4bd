"""The paper's neural baselines (section 5.2.1)."""

import torch
from torch import Tensor, nn

from rttp_graph.forecasting.models.neural import WindowModel

UNITS = 100


class _Recurrent(nn.Module):
    def __init__(self, cell: type[nn.RNN | nn.GRU | nn.LSTM], series: int) -> None:
        super().__init__()
        self.cell = cell(series, UNITS, batch_first=True)
        self.output = nn.Linear(UNITS, series)

    def forward(self, known: Tensor) -> Tensor:
        return self.output(self.cell(known)[0][:, -1])


class _EachTopic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = _Recurrent(nn.LSTM, 1)

    def forward(self, known: Tensor) -> Tensor:
        count, years, topics = known.shape
        return self.lstm(known.transpose(1, 2).reshape(-1, years, 1)).reshape(count, topics)


class _SequenceToSequence(nn.Module):
    def __init__(self, topics: int, years: int) -> None:
        super().__init__()
        self.encoder = nn.RNN(topics, UNITS, batch_first=True)
        self.decoder = nn.RNNCell(topics, UNITS)
        self.emit = nn.Linear(UNITS, topics)
        self.mlp = nn.Sequential(nn.Linear(years * topics, UNITS), nn.ReLU(), nn.Linear(UNITS, topics))

    def forward(self, known: Tensor) -> Tensor:
        state, sequence = self.encoder(known)[1][0], [known[:, -1]]
        for _ in range(known.shape[1]):
            state = self.decoder(sequence[-1], state)
            sequence.append(self.emit(state))
        return self.mlp(torch.cat(sequence[1:], dim=1))


class Rnn(WindowModel):
    """A plain recurrent network over the vector of all topics' scores."""

    name = "rnn"

    def build(self, topics: int) -> nn.Module:
        return _Recurrent(nn.RNN, topics)


class Gru(WindowModel):
    name = "gru"

    def build(self, topics: int) -> nn.Module:
        return _Recurrent(nn.GRU, topics)


class Nncp(WindowModel):
    """A recurrent encoder and decoder, whose predicted sequence feeds an MLP."""

    name = "nncp"

    def build(self, topics: int) -> nn.Module:
        return _SequenceToSequence(topics, self.eta)


class Dntp(WindowModel):
    """An LSTM of 100 units that reads one topic's years and gives one number."""

    name = "dntp"

    def build(self, topics: int) -> nn.Module:
        return _EachTopic()
