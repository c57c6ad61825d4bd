from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rttp_graph.errors import InputError
from rttp_graph.forecasting.backtest import backtest, paper_protocol, parameter_study
from rttp_graph.forecasting.history import History
from rttp_graph.settings import Settings
from rttp_graph.sources.demo import demo_tables
from rttp_graph.sources.identity import build_corpus
from tests.forecasting.fields import field, paper_table, steady, topic_of, true_alignment


def align(corpus, settings, *, previous=None):
    """Knows the topics, and like a real alignment moves with every paper and link that it is shown."""
    alignment = true_alignment(corpus)
    drift = np.float32(np.sin(len(corpus.papers) + len(corpus.links)))
    return replace(alignment, paper_vectors=alignment.paper_vectors + drift)


def another_future(papers, links, after):
    """Later years lose half of their papers, and today's counts and later links are all different."""
    papers = papers[(papers.year <= after) | (topic_of(papers) % 2 == 0)]
    counts = np.random.default_rng(0).integers(500, size=len(papers))
    return papers.assign(citations=counts), links[(links.citing_year <= after) | (links.index % 3 == 0)]


@pytest.mark.parametrize(
    ("run", "options", "first"), [(backtest, {"origins": 2}, 2025), (paper_protocol, {}, 2024)]
)
def test_nothing_after_an_origin_reaches_a_model(run, options, first):
    tables = demo_tables(1200)
    found = [
        run(build_corpus(*each), Settings(), align, models=["epn", "mey", "lr", "gru"], **options).forecasts
        for each in (tables, another_future(*tables, after=first - 1))
    ]
    real, other = (table[table.year == first].drop(columns=["true_share", "true_score"]) for table in found)
    assert len(real) == 4 * 12
    pd.testing.assert_frame_equal(real, other, check_exact=True)
    assert not found[0].true_share.equals(found[1].true_share)


def test_the_track_record_sees_the_same_past_as_the_backtest():
    corpus = build_corpus(*demo_tables(600))
    sliced = History.of(corpus, true_alignment(corpus), "citations").through(2020)
    past = corpus.known_at(2020)
    np.testing.assert_array_equal(
        sliced.scores, History.of(past, true_alignment(past, 12), "citations").scores
    )


def test_errors_match_an_independent_calculation():
    papers = paper_table(steady(9, 4))
    scores = papers.groupby(["year", topic_of(papers)]).citations.sum().unstack()
    shares = scores.div(scores.sum(axis=1), axis=0)
    found = backtest(field(papers)[0], Settings(), align, models=["last-year", "mey"], origins=3)
    table = found.table.set_index("model")
    assert table.share_rmse["last-year"] == pytest.approx(np.sqrt((shares.diff()[-3:] ** 2).mean(axis=None)))
    misses = (scores - scores.rolling(5).mean().shift())[-3:]
    assert table.score_mae["mey"] == pytest.approx(misses.abs().mean(axis=None))
    assert table.relative_rmse["last-year"] == pytest.approx(
        table.share_rmse["last-year"] / table.share_rmse["mey"]
    )
    assert found.headline.share_rmse.tolist() == table.share_rmse.tolist()
    assert table.coverage.between(0, 1).all()
    assert "hindsight" in found.notes[1]


def test_papers_of_a_later_topic_count_in_an_earlier_one():
    weights = steady(6, 4)
    weights[:-1, 3] = 0
    found = backtest(
        field(paper_table(weights))[0], Settings(measure="papers"), align, models=["mey"], origins=1
    )
    assert found.forecasts.topic_id.tolist() == [1, 2, 3]
    assert found.forecasts.true_score.sum() == 150


def test_a_year_without_citations_yet_is_no_target():
    papers = paper_table(steady(6))
    papers.loc[papers.year == 2015, "citations"] = 1.0 * (np.arange(150) < 3)
    found = backtest(field(papers)[0], Settings(), align, models=["mey"], origins=2)
    assert found.forecasts.year.unique().tolist() == [2013, 2014]


def test_a_model_with_too_few_years_is_left_out_by_name():
    found = backtest(field(paper_table(steady(6)))[0], Settings(), align, models=["epn", "lr"])
    assert found.table[["model", "origins"]].to_numpy().tolist() == [["epn", 3]]
    assert found.notes[-1].startswith("Left out: lr needs 7 years")


@pytest.mark.parametrize("parameter", ["eta", "alpha"])
def test_a_study_varies_its_parameter(parameter):
    table = parameter_study(field(paper_table(steady(10)))[0], Settings(), align, parameter).table
    assert table.model.str.startswith(f"epn {parameter}=").all()
    assert table.share_rmse.nunique() == 5
    assert set(table.origins) == {2}


@pytest.mark.parametrize(
    ("years", "options", "message"),
    [
        (2, {}, "Add earlier years"),
        (5, {"origins": 0}, "at least one"),
        (5, {"models": ["x"]}, "no model 'x'"),
    ],
)
def test_what_cannot_be_tested_is_refused(years, options, message):
    with pytest.raises(InputError, match=message):
        backtest(field(paper_table(steady(years)))[0], Settings(), align, **options)
