"""What a forecast run returns."""

from dataclasses import dataclass, field

import pandas as pd

from rttp_graph.settings import Measure


@dataclass(frozen=True)
class Outlook:
    forecasts: pd.DataFrame
    """topic_id, year, model, share, low, high (80%), score, rank (1 is the largest share), rise_chance"""
    trends: pd.DataFrame
    """topic_id, trend (emerging, rising, steady or fading), base_share (the level that a rise is judged
    from), yearly_change (the fitted change of the share in a year, as a part of the share)"""
    skill: pd.DataFrame
    """model, origins, rmse, relative_rmse (to MEY), coverage: past errors of the model and baselines"""
    model: str
    """The model that really made the forecasts"""
    model_settings: dict[str, float | int | str]
    measure: Measure
    data_through: int
    notes: list[str] = field(default_factory=list)
