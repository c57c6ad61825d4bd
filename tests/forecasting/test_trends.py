import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.trends import FALSE_DISCOVERY_RATE, discovery_threshold, trends
from rttp_graph.forecasting.venues import Editions
from rttp_graph.sources.demo import PLANTED, demo_corpus
from tests.forecasting.fields import field, paper_table, steady, true_alignment


def trends_of(corpus, alignment):
    return trends(Editions(History.of(corpus, alignment, "citations")))


@pytest.mark.parametrize("seed", [0, 1])
def test_the_planted_trends_are_found(seed):
    corpus = demo_corpus(6000, seed)
    assert trends_of(corpus, true_alignment(corpus)).trend.tolist() == list(PLANTED.values())


def test_noise_is_steady():
    tables = [
        paper_table(steady(4 + seed % 9, 16), seed=seed, session_size=1 + seed % 5) for seed in range(30)
    ]
    called = np.concatenate([trends_of(*field(table)).trend != "steady" for table in tables])
    assert called.mean() < 0.02


def test_a_topic_that_rose_and_turned_is_fading():
    weights = np.ones((10, 8))
    weights[:, 0] = [0.2, 0.3, 0.5, 1, 2, 4, 3.2, 2.4, 1.6, 1]
    found = trends_of(*field(paper_table(weights, 900, session_size=1)))
    assert found.trend[0] == "fading"
    assert found.yearly_change[0] < 0


def test_three_years_are_too_few_for_a_trend():
    weights = np.array([[1.0, 9], [5, 5], [9, 1]])
    assert set(trends_of(*field(paper_table(weights))).trend) == {"steady"}


@given(st.lists(st.integers(0, 300), min_size=1))
def test_discoveries_are_those_of_benjamini_and_hochberg(thousandths):
    chances = (np.array(thousandths) + 0.123) / 1000
    expected = false_discovery_control(chances) <= FALSE_DISCOVERY_RATE
    assert ((chances <= discovery_threshold(chances)) == expected).all()
