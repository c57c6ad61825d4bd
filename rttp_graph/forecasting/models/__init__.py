"""Every forecaster by name. A model's module, and so torch, is imported only when it is asked for."""

from pkgutil import resolve_name

from rttp_graph.errors import InputError
from rttp_graph.forecasting.models.base import Model
from rttp_graph.settings import Settings

_CLASSES = {
    "epn": "epn:Epn",
    "adjusted-ewma": "smoother:AdjustedEwma",
    "mey": "classical:MeanOfEarlyYears",
    "last-year": "classical:LastYear",
    "ewma": "classical:Ewma",
    "lr": "classical:LinearRegression",
    "arima": "classical:Arima",
    "rnn": "recurrent:Rnn",
    "gru": "recurrent:Gru",
    "nncp": "recurrent:Nncp",
    "dntp": "recurrent:Dntp",
    "paper-epn": "paper_epn:PaperEpn",
}
MODEL_NAMES = tuple(_CLASSES)
SLOW_MODELS = ("paper-epn",)


def model_name(name: str) -> str:
    """The name as `MODEL_NAMES` spells it."""
    if (known := name.strip().lower()) not in _CLASSES:
        raise InputError(f"There is no model {name!r}. Choose one of: {', '.join(MODEL_NAMES)}.")
    return known


def published_name(settings: Settings) -> str:
    return model_name(settings.model or ("paper-epn" if settings.method == "paper" else "epn"))


def make_model(name: str, seed: int = 0, **options: float) -> Model:
    return resolve_name(f"{__name__}.{_CLASSES[model_name(name)]}")(seed, **options)
