import numpy as np
import pytest

from rttp_graph.forecasting import metrics
from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.models import make_model
from tests.forecasting.fields import field, paper_table

SERIES = np.array([[100.0], [1], [2], [3], [4], [10]])


@pytest.mark.parametrize(("model", "expected"), [("last-year", 10), ("mey", 4), ("ewma", 16.1875 / 1.96875)])
def test_simple_baselines_match_values_worked_out_by_hand(model, expected):
    np.testing.assert_allclose(make_model(model).extend(SERIES, 2), [[expected]] * 2)


def test_regression_continues_straight_lines():
    lines = np.outer(np.arange(12), [1, 2, -1]) + np.array([5, 0, 30])
    np.testing.assert_allclose(make_model("lr").extend(lines[:9], 3), lines[9:], atol=1e-6)


def test_arima_follows_a_shift_in_level():
    shifted = np.array([[1.0, 7], [1.1, 7], [0.9, 7], [1, 7], [5, 7], [5.1, 7], [4.9, 7], [5, 7]])
    np.testing.assert_allclose(make_model("arima").extend(shifted, 1), [[5, 7]], atol=0.3)


@pytest.mark.parametrize("name", ["rnn", "gru", "nncp", "dntp"])
def test_a_neural_baseline_learns_the_topics_levels(name):
    history = History.of(*field(paper_table(np.tile([1.0, 3, 6], (14, 1)), 900)), "papers")
    model = make_model(name)
    model.fit(history)
    np.testing.assert_allclose(model.predict(history, 1).shares[0], [0.1, 0.3, 0.6], atol=0.06)


def test_metrics_match_values_worked_out_by_hand_and_skip_the_unknown():
    said, truth = np.array([[3.0, 2, 1, 9]]), np.array([[1.0, 2, 5, np.nan]])
    assert metrics.rmse(said, truth) == pytest.approx((20 / 3) ** 0.5)
    assert metrics.mae(said, truth) == pytest.approx(2)
    assert metrics.ndcg(said, truth, 2) == pytest.approx((1 + 2 / np.log2(3)) / (5 + 2 / np.log2(3)))
    assert metrics.coverage(said - 1, said + 1, truth) == pytest.approx(1 / 3)
    assert metrics.interval_score(said - 1, said + 1, truth) == pytest.approx(2 + 10 * (1 + 3) / 3)
