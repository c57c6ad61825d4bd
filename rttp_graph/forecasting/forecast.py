"""Forecast every topic, with intervals, trends and the model's record on this corpus."""

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.forecasting import metrics
from rttp_graph.forecasting.caveats import caveats
from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.intervals import Noise
from rttp_graph.forecasting.models import make_model, published_name
from rttp_graph.forecasting.models.base import Model
from rttp_graph.forecasting.outlook import Outlook
from rttp_graph.forecasting.replay import Origin, TrackRecord, past_origins
from rttp_graph.forecasting.trends import trends
from rttp_graph.forecasting.venues import Editions
from rttp_graph.settings import Settings
from rttp_graph.topics.alignment import Alignment

STAND_IN = "adjusted-ewma"
SKILL_BASELINES = ("mey", "last-year", "ewma")
SKILL_ORIGINS = 5
SKILL_TYPES = {"model": str, "origins": "int64", "rmse": float, "relative_rmse": float, "coverage": float}


def forecast(corpus: Corpus, alignment: Alignment, settings: Settings) -> Outlook:
    history = History.of(corpus, alignment, corpus.measure(settings.measure))
    history.require_papers()
    model, notes = _choose_model(history, settings)
    origins = past_origins(history, settings.horizon)
    record = TrackRecord(model, origins)
    model.fit(history)
    prediction = model.predict(history, settings.horizon)
    editions = Editions(history)
    intervals = record.intervals(prediction.shares, Noise.of(editions))
    topic_trends = trends(editions)
    last_year = int(history.years[-1])
    tables = {
        "share": prediction.shares,
        "low": intervals.low,
        "high": intervals.high,
        "score": prediction.scores,
        "rank": np.argsort(np.argsort(-prediction.shares, kind="stable")) + 1,
        "rise_chance": intervals.chance_above(topic_trends.base_share.to_numpy()),
    }
    forecasts = pd.DataFrame(
        {
            "topic_id": np.tile(history.topic_ids, settings.horizon),
            "year": np.repeat(last_year + 1 + np.arange(settings.horizon), len(history.topic_ids)),
            "model": model.name,
            **{name: table.ravel() for name, table in tables.items()},
        }
    )
    if not record.origins:
        notes.append(
            "There are too few years to test the model, so its intervals rest on sampling noise alone."
        )
    return Outlook(
        forecasts=forecasts,
        trends=topic_trends,
        skill=_skill(model.name, record, origins),
        model=model.name,
        model_settings={"seed": settings.seed, **model.settings},
        measure=history.measure,
        data_through=last_year,
        notes=notes + caveats(editions),
    )


def _choose_model(history: History, settings: Settings) -> tuple[Model, list[str]]:
    model = make_model(published_name(settings), settings.seed)
    if model.can_fit(history):
        return model, []
    return make_model(STAND_IN), [f"{model.shortfall(history)}, so these forecasts are {STAND_IN}'s."]


def _skill(name: str, record: TrackRecord, origins: list[Origin]) -> pd.DataFrame:
    """Next-year errors of the model and the baselines, over the origins at which all of them can run."""
    records = {name: record}
    records |= {other: TrackRecord(make_model(other), origins) for other in SKILL_BASELINES if other != name}
    count = min(SKILL_ORIGINS, *(len(each.origins) for each in records.values()))
    rows = [{"model": model, **_recent_errors(each, count)} for model, each in records.items() if count]
    skill = pd.DataFrame(rows, columns=list(SKILL_TYPES)).astype(SKILL_TYPES)
    mey = skill.rmse[skill.model == "mey"].max()
    return skill.assign(relative_rmse=metrics.relative(skill.rmse.to_numpy(), mey))


def _recent_errors(record: TrackRecord, count: int) -> dict[str, float]:
    numbers = range(len(record.origins) - count, len(record.origins))
    truth = np.array([record.origins[number].truth[:1] for number in numbers])
    said = np.array([record.shares[number][:1] for number in numbers])
    bounds = [
        record.intervals(shares, record.origins[number].noise, number)
        for shares, number in zip(said, numbers, strict=True)
    ]
    low, high = np.array([bound.low for bound in bounds]), np.array([bound.high for bound in bounds])
    return {
        "origins": count,
        "rmse": metrics.rmse(said, truth),
        "coverage": metrics.coverage(low, high, truth),
    }
