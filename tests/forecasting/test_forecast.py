import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rttp_graph.errors import InputError
from rttp_graph.forecasting.forecast import forecast
from rttp_graph.forecasting.models import MODEL_NAMES
from rttp_graph.forecasting.models.paper_epn import PaperEpn
from rttp_graph.settings import Settings
from tests.forecasting.fields import field, paper_table, steady


@pytest.fixture(autouse=True)
def narrow_paper_epn(monkeypatch):
    monkeypatch.setattr(PaperEpn, "width", 16)
    monkeypatch.setattr(PaperEpn, "depth", 1)


def check(outlook, topics, horizon=3):
    table = outlook.forecasts
    assert table.year.unique().tolist() == [outlook.data_through + 1 + ahead for ahead in range(horizon)]
    assert len(table) == topics * horizon
    assert np.isfinite(table.drop(columns="model").to_numpy(float)).all()
    assert np.isfinite(outlook.trends.drop(columns="trend").to_numpy(float)).all()
    assert np.isfinite(outlook.skill.drop(columns="model").to_numpy(float)).all()
    assert table.eval("0 <= low <= share <= high <= 1 and score >= 0 and 0 < rise_chance < 1").all()
    for _, year in table.groupby("year"):
        assert year.share.sum() == pytest.approx(1)
        assert sorted(year["rank"]) == list(range(1, topics + 1))
        assert year.sort_values("rank").share.is_monotonic_decreasing


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_every_model_gives_a_whole_outlook(model):
    papers = paper_table(steady(11, 4), 60)
    outlook = forecast(*field(papers[papers.year != 2013], topics=5), Settings(model=model))
    check(outlook, 5)
    assert set(outlook.forecasts.model) == {outlook.model} == {model}
    assert set(outlook.skill.model) == {model, "mey", "last-year", "ewma"}
    assert outlook.skill.set_index("model").relative_rmse["mey"] == 1


PAPERS = st.tuples(
    st.sampled_from([1900, *range(2010, 2020)]),
    st.sampled_from("ABC"),
    st.integers(0, 3),
    st.sampled_from([np.nan, 0, 0, 1, 7, 10**6]),
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(PAPERS, min_size=1, max_size=40), st.sampled_from(["epn", "epn", "mey", "lr"]), st.booleans())
def test_any_corpus_gets_a_valid_forecast(rows, model, by_citations):
    papers = pd.DataFrame(rows, columns=["year", "venue", "topic", "citations"]).assign(title="T", session="")
    assume(papers.citations.sum() > 0 or not by_citations)
    papers["doi"] = [f"10.0/v.{topic}.{number}" for number, topic in enumerate(papers.topic)]
    chosen = Settings(model=model, measure="citations" if by_citations else "papers")
    check(forecast(*field(papers, topics=4), chosen), 4)


@pytest.mark.parametrize("topics", [2, 500])
def test_few_or_many_topics(topics):
    check(
        forecast(*field(paper_table(steady(4, topics), 300), topics=topics), Settings(horizon=1)), topics, 1
    )


@pytest.mark.parametrize(("method", "years", "wanted"), [("paper", 6, "paper-epn"), ("default", 1, "epn")])
def test_too_few_years_get_a_simpler_model_under_its_own_name(method, years, wanted):
    outlook = forecast(*field(paper_table(steady(years))), Settings(method=method))
    check(outlook, 8)
    assert set(outlook.forecasts.model) == {outlook.model} == {"adjusted-ewma"}
    assert outlook.notes[0].startswith(f"{wanted} needs")


def test_the_paper_method_publishes_the_papers_epn():
    assert forecast(*field(paper_table(steady(7))), Settings(method="paper")).model == "paper-epn"


def test_a_seed_fixes_the_forecast_in_any_row_order():
    papers = paper_table(steady(6))
    first, shuffled, other = (
        forecast(*field(table), Settings(seed=seed)).forecasts
        for table, seed in ((papers, 3), (papers.sample(frac=1, random_state=0), 3), (papers, 4))
    )
    pd.testing.assert_frame_equal(first, shuffled, check_exact=True)
    assert not first.equals(other)


def test_a_clear_trend_goes_on_and_intervals_widen():
    weights = np.ones((10, 6))
    weights[:, 0], weights[:, 1] = 0.3 * 1.2 ** np.arange(10), 2 * 0.8 ** np.arange(10)
    outlook = forecast(*field(paper_table(weights, 3000, session_size=1)), Settings(measure="papers"))
    rising, fading, level = (outlook.forecasts.query(f"topic_id == {topic}") for topic in (1, 2, 3))
    assert rising.share.is_monotonic_increasing and rising.rise_chance.iloc[0] > 0.7
    assert fading.share.is_monotonic_decreasing and fading.rise_chance.iloc[0] < 0.3
    assert (level.high - level.low).is_monotonic_increasing
    assert outlook.skill.relative_rmse[0] == outlook.skill.relative_rmse.drop(2).min() < 0.6


def test_intervals_cover_four_in_five_of_later_years():
    covered = []
    for seed in range(12):
        papers = paper_table(steady(12, 16), 240, seed=seed)
        said = forecast(*field(papers[papers.year < 2019]), Settings(model="adjusted-ewma")).forecasts
        later = papers[papers.year >= 2019]
        scores = (
            later.groupby(["year", later.doi.str.split(".").str[2].astype(int)])
            .citations.sum()
            .unstack(fill_value=0)
        )
        truth = scores.div(scores.sum(axis=1), axis=0).to_numpy().ravel()
        covered.append((said.low <= truth) & (truth <= said.high))
    assert 0.75 < np.mean(covered) < 0.86


def test_an_unknown_model_is_refused():
    with pytest.raises(InputError, match="Choose one of: epn"):
        forecast(*field(paper_table(steady(3))), Settings(model="prophet"))
