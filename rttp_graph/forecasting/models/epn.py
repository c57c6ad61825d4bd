"""The default EPN."""

from rttp_graph.forecasting.models.smoother import AdjustedEwma


class Epn(AdjustedEwma):
    pass
