"""Compare models on past years that they did not see."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.forecasting import metrics
from rttp_graph.forecasting.models import MODEL_NAMES, SLOW_MODELS, make_model, model_name, published_name
from rttp_graph.forecasting.models.base import Model
from rttp_graph.forecasting.replay import TrackRecord
from rttp_graph.forecasting.trials import Aligner, Trial, rolling_trials, split_trials
from rttp_graph.progress import track
from rttp_graph.settings import Settings

NDCG_RANKS = (1, 5, 10)
HEADLINE = [
    "model",
    "origins",
    "relative_rmse",
    "share_rmse",
    "score_rmse",
    "share_ndcg@5",
    "coverage",
    "fit_seconds",
]
STUDIES: dict[str, tuple[float, ...]] = {"eta": (1, 3, 5, 7, 9), "alpha": (0.0, 0.2, 0.5, 0.8, 1.0)}


@dataclass(frozen=True)
class Backtest:
    table: pd.DataFrame
    """One row a model. Errors are of the next year, over all origins and topics; times are means."""
    notes: list[str] = field(default_factory=list)
    forecasts: pd.DataFrame = field(default_factory=pd.DataFrame)
    """model, year, topic_id, share, score, true_share, true_score, and low and high where there are any"""

    @property
    def headline(self) -> pd.DataFrame:
        """The columns of `table` that fit a terminal."""
        return self.table.filter(HEADLINE).round({"fit_seconds": 3})


def backtest(
    corpus: Corpus,
    settings: Settings,
    align: Aligner,
    *,
    models: Sequence[str] | None = None,
    origins: int = 5,
) -> Backtest:
    """Rolling origins. `models` are names or "all"; unset means the published one and all but the slow.

    Origins that are too early for the first model are dropped.
    """
    chosen = _chosen(models, settings)
    trials = rolling_trials(corpus, settings, align, origins)
    first = next(iter(chosen.values()))
    return compare(chosen, [trial for trial in trials if first.can_fit(trial.history)] or trials)


def paper_protocol(
    corpus: Corpus, settings: Settings, align: Aligner, *, models: Sequence[str] | None = ("all",)
) -> Backtest:
    """Section 5.2.3: train on 70% of the years, stop early by the next 10%, test on the last 20%."""
    chosen = _chosen(models, settings)
    return compare(chosen, split_trials(corpus, settings, align), rolling=False)


def parameter_study(corpus: Corpus, settings: Settings, align: Aligner, parameter: str) -> Backtest:
    """Section 5.4, under the paper's protocol: the EPN of `settings` for each η ("eta") or α ("alpha")."""
    if parameter not in STUDIES:
        raise InputError(f"There is no study of {parameter!r}. Choose one of: {', '.join(STUDIES)}.")
    if (name := published_name(settings)) not in ("epn", "paper-epn"):
        raise InputError(f"The studies are of an EPN, not of {name}. Choose epn or paper-epn.")
    variants = {
        f"{name} {parameter}={value}": make_model(name, settings.seed, **{parameter: value})
        for value in STUDIES[parameter]
    }
    return compare(variants, split_trials(corpus, settings, align), rolling=False)


def _chosen(names: Sequence[str] | None, settings: Settings) -> dict[str, Model]:
    if not names:
        names = [published_name(settings), *(name for name in MODEL_NAMES if name not in SLOW_MODELS)]
    names = [names] if isinstance(names, str) else names
    spelt = [each for name in names for each in (MODEL_NAMES if name == "all" else [model_name(name)])]
    return {name: make_model(name, settings.seed) for name in spelt}


def compare(models: dict[str, Model], trials: list[Trial], *, rolling: bool = True) -> Backtest:
    """Rolling refits and calibrates each model at each origin; otherwise the first fit serves them all."""
    notes, rows, forecasts = _notes(trials), [], []
    for label in track(list(models), "Testing models"):
        model = models.pop(label)  # a fitted network is large: let each go after its turn
        # Every row covers the same origins, or the rows could not be compared.
        if short := [trial for trial in trials if not model.can_fit(trial.history)]:
            notes.append(f"Left out: {model.shortfall(short[0].history, label)} before {short[0].year}.")
            continue
        said, times = run(model, trials, refit=rolling, intervals=rolling)
        rows.append({"model": label, "origins": len(trials), **errors(said), **times})
        forecasts.append(said.assign(model=label))
    if not rows:
        raise InputError(f"No model has enough years. {notes[-1]} Choose fewer origins, or mey.")
    table = pd.DataFrame(rows).sort_values("share_rmse", kind="stable", ignore_index=True)
    mey = errors(run(make_model("mey"), trials)[0])
    table.insert(2, "relative_rmse", metrics.relative(table.share_rmse.to_numpy(), mey["share_rmse"]))
    return Backtest(table, notes, pd.concat(forecasts, ignore_index=True))


def run(
    model: Model, trials: list[Trial], *, refit: bool = True, intervals: bool = False
) -> tuple[pd.DataFrame, dict[str, float]]:
    """One model's forecasts beside the truth, and its mean times."""
    frames, predicting = [], []
    fitting: list[float] = []
    for trial in trials:
        record = TrackRecord(model, trial.earlier_origins) if intervals else None
        if refit or not fitting:
            started = perf_counter()
            model.fit(trial.history)
            fitting.append(perf_counter() - started)
        started = perf_counter()
        prediction = model.predict(trial.history, 1)
        predicting.append(perf_counter() - started)
        columns = {"share": prediction.shares[0], "score": prediction.scores[0]}
        if record:
            bounds = record.intervals(prediction.shares, trial.noise)
            columns |= {"low": bounds.low[0], "high": bounds.high[0]}
        frames.append(trial.truth.assign(**columns))
    times = {"fit_seconds": float(np.mean(fitting)), "predict_seconds": float(np.mean(predicting))}
    return pd.concat(frames, ignore_index=True), times


def errors(forecasts: pd.DataFrame) -> dict[str, float]:
    """The metrics of one model's rows of `Backtest.forecasts`."""
    # Topics differ between origins; those that an origin lacks are unknown, and so left out.
    wide = forecasts.pivot(index="year", columns="topic_id")
    share, score, true_share, true_score = (
        wide[name].to_numpy() for name in ("share", "score", "true_share", "true_score")
    )
    found = {
        "share_rmse": metrics.rmse(share, true_share),
        "share_mae": metrics.mae(share, true_share),
        "score_rmse": metrics.rmse(score, true_score),
        "score_mae": metrics.mae(score, true_score),
        **{f"share_ndcg@{k}": metrics.ndcg(share, true_share, k) for k in NDCG_RANKS},
        **{f"score_ndcg@{k}": metrics.ndcg(score, true_score, k) for k in NDCG_RANKS},
    }
    if "low" in forecasts:
        interval = wide["low"].to_numpy(), wide["high"].to_numpy(), true_share
        found |= {
            "coverage": metrics.coverage(*interval),
            "interval_score": metrics.interval_score(*interval),
        }
    return found


def _notes(trials: list[Trial]) -> list[str]:
    measure = trials[0].history.measure
    years = ", ".join(str(trial.year) for trial in trials)
    notes = [f"Forecasts of {years} by {measure}, in topics found from earlier years alone."]
    if any(trial.hindsight for trial in trials):
        notes.append(
            "The citation counts have no dates, so they hold hindsight: each origin saw today's counts, "
            "and a real forecast knows less."
        )
    if measure == "citations" and not all(trial.hindsight for trial in trials):
        notes.append(
            "Where citations are dated, each origin saw only those made by then. The truth is today's "
            "counts, which are larger, so compare shares and not scores."
        )
    return notes
