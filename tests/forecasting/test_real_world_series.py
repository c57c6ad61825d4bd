"""Artefacts of how a corpus was gathered must not read as trends."""

import numpy as np
import pandas as pd
import pytest

from rttp_graph.forecasting.forecast import forecast
from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.venues import Editions
from rttp_graph.settings import Settings
from tests.forecasting.fields import field, paper_table, steady, topic_of

LAST = 2019
FIRST_HALF = np.tile([4.0, 4, 4, 4, 1, 1, 1, 1], (10, 1))


def two_venues():
    """Steady venues with opposite tastes, so that each topic has an eighth of the whole."""
    a = paper_table(FIRST_HALF, 600, "A", session_size=1, seed=1)
    b = paper_table(FIRST_HALF[:, ::-1], 600, "B", session_size=1, seed=2)
    return pd.concat([a, b], ignore_index=True)


def outlook_of(papers, **settings):
    outlook = forecast(*field(papers), Settings(horizon=1, **settings))
    return outlook, outlook.forecasts.set_index("topic_id")


def unknown(papers, where):
    return papers.assign(citations=papers.citations.mask(where))


def in_january(papers):
    """The last year's only citations went to three papers of one topic."""
    lucky = papers.index[(papers.year == LAST) & (topic_of(papers) == 0)][:3]
    papers = papers.assign(citations=papers.citations.mask(papers.year == LAST, 0))
    papers.loc[lucky, "citations"] = 4
    return papers


def with_blockbuster(papers):
    papers.loc[papers.index[(papers.year == LAST) & (topic_of(papers) == 0)][0], "citations"] = 500_000
    return papers


# What happens to the papers, the first four topics' part of the next year, and the tolerance of that.
ARTEFACTS = {
    "none": (lambda p: p, 0.5, 0.03),
    "January": (in_january, 0.5, 0.03),
    "no citations yet": (lambda p: p.assign(citations=p.citations.mask(p.year == LAST, 0)), 0.5, 0.03),
    "blockbuster": (with_blockbuster, 0.5, 0.03),
    "missing edition": (lambda p: p[(p.venue == "A") | (p.year != LAST)], 0.5, 0.07),
    "half-loaded edition": (lambda p: p[(p.venue == "A") | (p.year < LAST) | (topic_of(p) < 5)], 0.5, 0.06),
    "half-loaded year": (lambda p: p[(p.year < LAST) | (topic_of(p) % 2 == 0)], 0.5, 0.05),
    "year just begun": (lambda p: p[(p.year < LAST) | (p.index % 600 < 2)], 0.5, 0.03),
    "venue joins": (lambda p: p[(p.venue == "A") | (p.year >= 2016)], 0.5, 0.03),
    "venue leaves": (lambda p: p[(p.venue == "A") | (p.year < 2016)], 0.8, 0.03),
    "biennial venue": (lambda p: p[(p.venue == "A") | (p.year % 2 == 1)], 0.8, 0.03),
    "venue without counts": (lambda p: unknown(p, p.venue == "B"), 0.8, 0.03),
    "counts begin": (lambda p: unknown(p, (p.venue == "B") & (p.year < 2016)), 0.5, 0.03),
    "last counts unknown": (lambda p: unknown(p, p.year == LAST), 0.5, 0.03),
}


@pytest.mark.parametrize("artefact", ARTEFACTS)
def test_an_artefact_is_no_trend(artefact):
    distort, part, tolerance = ARTEFACTS[artefact]
    outlook, coming = outlook_of(distort(two_venues()))
    assert set(outlook.trends.trend) == {"steady"}
    assert coming.share[:4].sum() == pytest.approx(part, abs=tolerance)
    np.testing.assert_allclose(coming.share[:4], coming.share[:4].mean(), rtol=0.25)
    assert coming.rise_chance.between(0.1, 0.9).all()


def test_a_real_trend_shows_through_a_joining_venue():
    growing = FIRST_HALF * np.outer(1.2 ** np.arange(10), np.arange(8) == 0).clip(min=1)
    a = paper_table(growing, 600, "A", session_size=1)
    b = paper_table(FIRST_HALF[:3, ::-1] * (np.arange(8) > 0), 600, "B", 2017, session_size=1)
    assert outlook_of(pd.concat([a, b]))[0].trends.trend[0] == "rising"


def test_a_venue_that_really_shrinks_is_still_heard():
    before, after = np.tile([1.0, 1, 1, 1], (8, 1)), np.tile([1.5, 1, 1, 1], (1, 1))
    papers = pd.concat([paper_table(before, 300), paper_table(after, 150, first_year=2018, session_size=1)])
    editions = Editions(History.of(*field(papers), "papers"))
    assert editions.partial[-1, 0]
    assert editions.evidence[-1] == 150


def test_an_immature_year_keeps_the_lead_of_a_much_cited_topic():
    papers = paper_table(np.ones((10, 4)), 400, session_size=1)
    papers.loc[topic_of(papers) == 0, "citations"] *= 3
    papers.loc[papers.year == LAST, "citations"] = 0
    outlook, coming = outlook_of(papers)
    assert coming.share[1] == pytest.approx(0.5, abs=0.08)
    assert any("citation shares to be settled: 2019" in note for note in outlook.notes)


def test_a_topic_with_two_years_is_emerging_and_has_a_wide_interval():
    weights = np.ones((10, 8))
    weights[:-2, 0] = 0
    outlook, coming = outlook_of(paper_table(weights, 600, session_size=1), measure="papers")
    width = (coming.high - coming.low) / coming.share
    assert outlook.trends.trend[0] == "emerging"
    assert coming.share[1] == pytest.approx(1 / 8, rel=0.3)
    assert width[1] > 1.5 * width.iloc[1:].max()


def test_the_total_follows_the_ageing_of_citations():
    papers = paper_table(steady(), 600, citations=1)
    papers["citations"] = 10.0 * (LAST + 3 - papers.year)
    assert outlook_of(papers)[1].score.sum() == pytest.approx(600 * 20, rel=0.02)


@pytest.mark.parametrize("renamed", [lambda p: (p.year == LAST).astype(str), lambda p: p.year.astype(str)])
def test_a_renamed_venue_counts_once(renamed):
    papers = two_venues()
    outlook, coming = outlook_of(papers.assign(venue=papers.venue + renamed(papers)), measure="papers")
    assert coming.score.sum() == pytest.approx(1200)
    np.testing.assert_allclose(coming.share, 1 / 8, rtol=0.2)
    assert set(outlook.trends.trend) == {"steady"}


def test_notes_name_partial_editions_and_uncounted_venues():
    papers = two_venues()
    papers = unknown(
        papers[(papers.year < LAST) | (papers.venue == "B") | (papers.index % 3 == 0)], papers.venue == "B"
    )
    notes = " ".join(outlook_of(papers, model="mey")[0].notes)
    assert "partly loaded: A 2019" in notes
    assert "no part in citation shares: B" in notes
