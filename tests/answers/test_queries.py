"""Each shipped query's values, against the input tables and the exported results."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rttp_graph
from rttp_graph.errors import InputError
from rttp_graph.graph.library import Parameter, answer, library, typed
from tests.answers import hostile
from tests.answers.hostile import DOMAIN
from tests.commands import cypher

ROUNDING = 1e-4


@pytest.fixture
def ask(graph, field):
    def run(name, domain=DOMAIN, **parameters):
        found = answer(graph, name, domain, parameters)
        return pd.DataFrame(found.rows, columns=found.columns)

    return run


def close(values, expected, tolerance=ROUNDING):
    return np.allclose(values.astype(float), np.asarray(expected, float), 0, tolerance, equal_nan=True)


@pytest.mark.parametrize("name", library())
def test_a_pasted_file_lists_each_domain_as_its_name_does(graph, field, demo, name):
    query = library()[name]
    columns, pasted = graph.query(query.text)
    assert {"domain", "measure", "synthetic"} <= set(columns)
    assert query.purpose.endswith(".") and next(iter(query.parameters)) == "domain"
    for domain, synthetic in ((DOMAIN, False), (demo, True)):
        rows = answer(graph, name, domain, {}).rows
        assert rows == [row for row in pasted if row["domain"] == domain]
        assert all((row["measure"], row["synthetic"]) == ("citations", synthetic) for row in rows)


def test_a_users_own_nodes_stay_out(graph, field):
    before = {name: answer(graph, name, DOMAIN, {}).rows for name in library()}
    labels = "Topic:Venue:Domain:Forecast:ModelSkill"
    cypher(graph, f"CREATE (:{labels}:Mine {{domain: $domain, name: 'x', label: 'learning'}})", domain=DOMAIN)
    try:
        assert {name: answer(graph, name, DOMAIN, {}).rows for name in library()} == before
    finally:
        cypher(graph, "MATCH (n:Mine {domain: $domain}) DELETE n", domain=DOMAIN)


def test_top_topics(ask, field):
    found = ask("top-topics", top=4)
    expected = field.forecasts[field.forecasts.year == 2027].nlargest(4, "share")
    assert found.topic_id.tolist() == expected.topic_id.tolist()
    assert close(found[["share", "low", "high"]], expected[["share", "low", "high"]])


@pytest.mark.parametrize(
    ("name", "trends"),
    [
        ("rising", ["rising", "emerging"]),
        ("fading", ["fading"]),
        ("emerging", ["emerging"]),
        ("trends", ["rising", "emerging", "steady", "fading"]),
    ],
)
def test_trends(ask, demo, name, trends):
    topics = rttp_graph.load(demo).topics
    expected = topics[topics.trend.isin(trends)].sort_values("yearly_change", ascending=name == "fading")
    found = ask(name, demo)
    assert len(found) and found.topic_id.tolist() == expected.topic_id.tolist()
    assert close(found.yearly_change, expected.yearly_change, 1e-3)


def test_history_has_only_current_forecasts_and_keeps_unknowns(ask, field):
    topic = field.topics.topic_id.iloc[2]
    found = ask("history", topic=topic).set_index("year")
    papers = field.papers.dropna(subset="topic_id").astype({"citations": float})
    own = papers[papers.topic_id == topic].groupby("year").citations.sum()
    shares = (own / papers.groupby("year").citations.sum(min_count=1)).drop(hostile.UNCOUNTED_YEAR).fillna(0)
    assert close(found.share[shares.index], shares)
    assert pd.isna(found.share[hostile.UNCOUNTED_YEAR]) and hostile.MISSING_YEAR not in found.index
    assert found.index[found.kind == "forecast"].tolist() == [2027, 2028, 2029]
    assert close(found.high.tail(3), field.forecasts[field.forecasts.topic_id == topic].high)


def test_a_topic_is_an_id_a_part_of_a_label_or_the_first(ask, field):
    first, other = field.topics.iloc[0], field.topics.iloc[3]
    assert set(ask("related").topic_id) == {first.topic_id}
    assert set(ask("related", topic=str(other.topic_id)).topic_id) == {other.topic_id}
    assert other.topic_id in set(ask("related", topic=other.label[1:].upper()).topic_id)
    assert ask("related", topic="' OR true //").empty


def test_sessions_and_papers(ask, field):
    papers, topic = field.papers, field.topics.topic_id.iloc[0]
    sessions = ask("sessions", top=5)
    assert len(sessions) == 5 and sessions.year.is_monotonic_decreasing and sessions.year[0] == 2026
    for row in sessions.itertuples():
        held = papers[
            (papers.venue == row.venue) & (papers.year == row.year) & (papers.session == row.session)
        ]
        assert row.papers == sorted(held.title)
    assert (
        ask("papers").citations.tolist() == papers[papers.topic_id == topic].citations.nlargest(10).tolist()
    )


def test_wording_search_and_related(ask, field):
    topic = field.topics.topic_id.iloc[0]
    worded = field.popularity[(field.popularity.topic_id == topic) & (field.popularity.wording != "")]
    assert ask("wording").wording.tolist() == worded.wording.tolist()
    best = ask("search", words="differential  PRIVACY zzz").iloc[0]
    assert "priva" in best.label.lower() and best.matched == ["differential", "privacy"]
    assert ask("search", words="zzz").empty
    assert (
        ask("related").related_id.tolist()
        == field.related.related_id[field.related.topic_id == topic].tolist()
    )


def test_citation_flow(ask, field):
    topic, links = field.papers.set_index("doi").topic_id, hostile.tables()[1]
    counts = pd.crosstab(links.citing_doi.map(topic), links.cited_doi.map(topic))
    found = ask("citation-flow", top=7)
    between = sorted((count for (a, b), count in counts.stack().items() if a != b), reverse=True)
    assert found.links.tolist() == between[:7]
    expected = [
        counts.loc[a, b] / counts.loc[a].sum() for a, b in zip(found.citing_id, found.cited_id, strict=True)
    ]
    assert close(found.share_of_references, expected)


def test_venues(ask, field):
    counts = field.papers[field.papers.venue == "Synthetic 1"].topic_id.value_counts()
    found = ask("venues", venue="synth", top=3)
    assert found.papers.tolist() == counts.head(3).tolist() == counts[found.topic_id].tolist()
    assert close(found.paper_share, counts.head(3) / counts.sum())
    assert set(ask("venues", venues=1).venue) == {"Synthetic 1"}


def test_bursts(ask, field):
    counts = pd.crosstab(field.papers.year, field.papers.topic_id)
    totals = counts.sum(axis=1)
    expected = counts.div(totals, axis=0).rolling(3).mean().shift().mul(totals, axis=0)
    excess = ((counts - expected) / np.sqrt(expected + 1))[counts >= 1.5 * expected].stack()
    found = ask("bursts", threshold=1.7).set_index(["year", "topic_id"])
    assert len(found) and set(found.index) == set(excess[excess >= 1.7].index)
    assert close(found.excess, excess[found.index], 0.051)


def test_merges_and_track_record(ask, refreshed):
    before, after = refreshed
    changes = ask("splits-and-merges")
    merges = changes[changes.kind == "merge"]
    assert len(merges) and set(merges.old_id) <= set(before.topics.topic_id)
    moved = before.papers.merge(after.papers, on="doi").groupby(["topic_id_x", "topic_id_y"]).size()
    assert merges.papers.tolist() == [moved[pair] for pair in zip(merges.old_id, merges.new_id, strict=True)]

    both = before.topics.merge(after.popularity, on=["topic_id", "year"], suffixes=("", "_seen"))
    (record,) = ask("track-record").itertuples()
    assert (record.year, record.data_through, record.topics) == (2026, 2025, len(both))
    assert record.rmse == pytest.approx(np.sqrt(((both.share - both.share_seen) ** 2).mean()), abs=1e-5)
    assert record.coverage == pytest.approx(both.share_seen.between(both.low, both.high).mean(), abs=1e-3)
    assert sorted(after.track_record.actual_share) == sorted(both.share_seen)


def test_backtest(ask, field):
    found = ask("backtest").set_index("model")
    assert found.relative_rmse["mey"] == 1 and found.index[found.published].tolist() == ["ewma"]
    assert close(found.rmse, field.skill.rmse, 1e-5)


def test_coverage_editions_and_notes(ask, field):
    papers = hostile.tables()[0]
    for row in (coverage := ask("coverage")).itertuples():
        gaps = [hostile.MISSING_YEAR], [hostile.UNSESSIONED_YEAR], [hostile.UNCOUNTED_YEAR]
        assert (row.no_edition, row.no_sessions, row.no_citation_counts) == gaps
    assert dict(zip(coverage.venue, coverage.papers, strict=True)) == papers.venue.value_counts().to_dict()
    editions = ask("editions").set_index(["venue", "year"])
    assert (
        editions.with_citation_count.to_dict()
        == papers.groupby(["venue", "year"]).citations.count().to_dict()
    )
    assert ask("editions", venue="synth", top=2).year.tolist() == [2026, 2025]
    assert ask("notes").note.tolist() == ["Data through 2026. Shares are of citations.", *field.notes]


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("risng", {}, "Did you mean rising"),
        ("../load/delete_nodes", {}, "refused the query"),
        ("rising", {"top": 3}, "It takes: domain"),
        ("top-topics", {"top": "5 RETURN 1"}, "whole number"),
        ("top-topics", {"top": -1}, "0 or more"),
        ("top-topics", {"top": "9" * 30}, "whole number"),
        ("bursts", {"ratio": "NaN"}, "a number"),
        ("CREATE (:Mine)", {}, "read-only"),
    ],
)
def test_slips_are_explained(ask, name, parameters, message):
    with pytest.raises(InputError, match=message):
        ask(name, **parameters)


def test_several_domains_need_a_name(ask, demo):
    with pytest.raises(InputError, match="several domains"):
        ask("rising", None)


@given(st.text())
def test_text_stays_text(text):
    assert Parameter("", "words").read("words", text) == text
    assert typed(f"x{text}") == f"x{text}"
