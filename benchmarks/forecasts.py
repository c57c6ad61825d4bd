"""The default EPN beside the paper's, simple baselines, statsforecast and Chronos-Bolt, on the same topics.

python -m benchmarks.forecasts [accuracy] [trends] [time]

With no argument, all three.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.stats import gmean

from benchmarks.support import CORPORA, print_row
from rttp_graph.corpus import Corpus
from rttp_graph.forecasting.backtest import errors, run
from rttp_graph.forecasting.forecast import forecast
from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.models import make_model
from rttp_graph.forecasting.models.base import Prediction, series
from rttp_graph.forecasting.trends import trends
from rttp_graph.forecasting.trials import Trial, rolling_trials
from rttp_graph.forecasting.venues import Editions
from rttp_graph.settings import Settings
from rttp_graph.sources.demo import PLANTED, demo_corpus
from rttp_graph.sources.tables import read_corpus
from rttp_graph.topics.align import align
from rttp_graph.topics.alignment import Alignment, PreviousTopics
from tests.forecasting.fields import field, paper_table, steady, true_alignment

NAMES = ("architecture", "databases", "visualization", "web")
DATED = "visualization, citations known then"
OURS = ("epn", "adjusted-ewma", "ewma", "mey", "last-year")
NEVER_DATED = 9999


def statsforecast_peer(name: str, table: np.ndarray) -> np.ndarray:
    """Topics by low, point and high."""
    from statsforecast import models

    def one(values: np.ndarray) -> list[float]:
        if np.ptp(values) == 0:
            return [values[0]] * 3
        said = getattr(models, name)().forecast(np.ascontiguousarray(values), 1, level=[80])
        return [np.asarray(said[part])[0] for part in ("lo-80", "mean", "hi-80")]

    with warnings.catch_warnings(action="ignore"):
        return np.array([one(values) for values in table.T])


@cache
def chronos() -> Any:
    from chronos import BaseChronosPipeline

    return BaseChronosPipeline.from_pretrained("amazon/chronos-bolt-small")


def chronos_peer(table: np.ndarray) -> np.ndarray:
    known = torch.tensor(table.T, dtype=torch.float32)
    return chronos().predict_quantiles(known, 1, quantile_levels=[0.1, 0.5, 0.9])[0][:, 0].double().numpy()


PEERS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    **{name: partial(statsforecast_peer, name) for name in ("AutoARIMA", "AutoETS", "AutoTheta")},
    "Chronos-Bolt": chronos_peer,
}


def run_peer(peer: Callable[[np.ndarray], np.ndarray], trials: list[Trial]) -> pd.DataFrame:
    """A peer forecasts shares, with its own interval. Clipping and rescaling them can only help it."""
    frames = []
    for trial in trials:
        low, point, high = peer(series(trial.history, trial.history.shares)).clip(0, 1).T
        share = Prediction.of(point, point).shares
        frames.append(trial.truth.assign(share=share, score=share, low=low, high=high))
    return pd.concat(frames)


def series_sets() -> Iterator[tuple[str, list[Trial]]]:
    """Each corpus by papers and by today's citations, then `visualization` by the citations known then."""
    found: dict[tuple[int, bool], Alignment] = {}

    def remembered(
        corpus: Corpus, settings: Settings, *, previous: PreviousTopics | None = None
    ) -> Alignment:
        """Topics do not depend on the counts, so a corpus's sets share them."""
        if (key := (len(corpus.papers), previous is None)) not in found:
            found[key] = align(corpus, settings, previous=previous)
        return found[key]

    for name in NAMES:
        found.clear()
        corpus = read_corpus([CORPORA / name])
        for measure in sorted({"papers", corpus.measure()}):
            undated = replace(corpus, dated_from=NEVER_DATED)
            yield f"{name}, {measure}", rolling_trials(undated, Settings(measure=measure), remembered, 5)
        if len(corpus.received):
            yield DATED, rolling_trials(corpus, Settings(), remembered, 5)


def measure_models() -> pd.DataFrame:
    rows = {}
    for name, trials in series_sets():
        print(name, file=sys.stderr)
        for model in OURS + ("paper-epn",) * (name != DATED):
            said, times = run(make_model(model), trials, intervals=model in OURS)
            rows[name, model] = {**errors(said), "seconds": sum(times.values())}
        rows |= {(name, peer): errors(run_peer(PEERS[peer], trials)) for peer in PEERS}
    return pd.DataFrame.from_dict(rows, orient="index")


def accuracy(measured: pd.DataFrame) -> None:
    every = measured.share_rmse.unstack(sort=False)
    relative = every.div(every.mey, axis=0).drop(columns="mey")
    relative.loc["Geometric mean, without the dated set"] = gmean(relative.drop(DATED))
    print_row("RMSE of shares, against MEY", *relative.columns, header=True)
    for name, row in relative.iterrows():
        print_row(name, *("" if np.isnan(value) else f"{value:.3f}" for value in row))

    table = measured.drop(DATED, level=0).unstack(sort=False)
    shares, scores, intervals, seconds = (
        table[name].apply(gmean) for name in ("share_rmse", "score_rmse", "interval_score", "seconds")
    )
    best, best_dated = shares[list(PEERS)].idxmin(), every.loc[DATED, list(PEERS)].idxmin()
    sharpest = intervals[list(PEERS)].idxmin()
    to_ewma = every.epn / every.ewma
    print()
    print_row("Default EPN", "Target", "Measured", header=True)
    for name, target, value in [
        ("RMSE of scores, against the paper's EPN", "0.5", scores.epn / scores["paper-epn"]),
        (f"RMSE of shares, against the best peer ({best})", "0.90", shares.epn / shares[best]),
        ("RMSE of shares, against MEY", "0.88", shares.epn / shares.mey),
        ("RMSE of shares, against EWMA", "below 1", shares.epn / shares.ewma),
        (f"The same, on the worst set ({to_ewma.idxmax()})", "below 1", to_ewma.max()),
        (
            f"RMSE of shares from the citations known then, against the best peer ({best_dated})",
            "0.75",
            every.epn[DATED] / every[best_dated][DATED],
        ),
        ("Coverage of the 80% interval", "0.75–0.85", table.coverage.epn.mean()),
        (
            f"Interval score, against the best peer ({sharpest})",
            "below 1",
            intervals.epn / intervals[sharpest],
        ),
        ("Time to fit and forecast, against the paper's EPN", "0.1", seconds.epn / seconds["paper-epn"]),
    ]:
        print_row(name, target, f"{value:.3f}")

    print()
    print_row("Default EPN", "RMSE of scores, against the paper's EPN", "Coverage", "Seconds", header=True)
    for name, row in table.iterrows():
        ratio = row.score_rmse.epn / row.score_rmse["paper-epn"]
        print_row(name, f"{ratio:.2f}", f"{row.coverage.epn:.0%}", f"{row.seconds.epn:.2f}")
    print_row(DATED, "", f"{measured.coverage[DATED, 'epn']:.0%}", f"{measured.seconds[DATED, 'epn']:.2f}")


def trend_calls() -> None:
    def called(corpus: Corpus, alignment: Alignment) -> np.ndarray:
        return trends(Editions(History.of(corpus, alignment, "citations"))).trend.to_numpy()

    random, alarms = np.random.default_rng(1), []
    for seed in range(1000, 1400):
        weights = steady(random.integers(4, 16), random.choice([4, 12, 24, 40]))
        weights = weights * random.lognormal(0, random.choice([0, 0.25]), weights.shape)
        papers, session = random.choice([60, 150, 600]), random.choice([1, 3, 5])
        alarms.append(
            called(*field(paper_table(weights, papers, seed=seed, session_size=session))) != "steady"
        )
    print_row("Trends", "Measured", header=True)
    print_row("Topics of 400 stationary fields not called steady", f"{np.concatenate(alarms).mean():.1%}")
    print_row("Those fields with any such topic", f"{np.mean([each.any() for each in alarms]):.1%}")
    planted = np.array(list(PLANTED.values()))
    for papers in (1500, 6000):
        corpora = (demo_corpus(papers, seed) for seed in range(100, 120))
        right = np.array([called(corpus, true_alignment(corpus)) == planted for corpus in corpora])
        print_row(
            f"Planted trends found in 20 demos of {papers:,} papers",
            f"{right[:, planted != 'steady'].mean():.0%}",
        )


def times() -> None:
    def timed(name: str, corpus: Corpus, alignment: Alignment, settings: Settings) -> None:
        started = time.perf_counter()
        forecast(corpus, alignment, settings)
        print_row(name, f"{time.perf_counter() - started:.1f}")

    print_row("Forecast, with intervals, trends and skill", "Seconds", header=True)
    databases = read_corpus([CORPORA / "databases"])
    alignment = align(databases, Settings())
    timed("databases", databases, alignment, Settings())
    timed("databases, the paper's EPN", databases, alignment, Settings(model="paper-epn"))
    for papers in (100_000, 1_000_000):
        generated = field(paper_table(steady(20, 40), papers // 20))
        timed(f"{papers:,} generated papers", *generated, Settings())


if __name__ == "__main__":
    parts = {"accuracy": lambda: accuracy(measure_models()), "trends": trend_calls, "time": times}
    for part in sys.argv[1:] or parts:
        parts[part]()
        print()
