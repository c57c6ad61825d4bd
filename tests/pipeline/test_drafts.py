"""Placements that are too many for one transaction reach the graph through drafts, to the same effect."""

from unittest.mock import patch

import pytest

import rttp_graph
from tests.commands import cypher
from tests.pipeline.small import contents, save, small_tables

ADD_MINE = """MATCH (t:Topic {domain: $domain}) SET t.myNote = 'keep', t:`My favourite`
CREATE (:Paper {domain: $domain, title: 'Mine'})-[:ABOUT {why: 'mine'}]->(t)-[:`see also` {rank: 1}]->(t)"""
READ_MINE = """MATCH (:Paper {domain: $domain, title: 'Mine'})-[:ABOUT {why: 'mine'}]->(t:`My favourite`)
MATCH (t)-[:`see also` {rank: 1}]->(t) RETURN t.myNote AS note"""


def through_drafts():
    return patch("rttp_graph.graph.drafts.MOST_CHANGES", 0)


@pytest.fixture
def run(graph, tmp_path):
    def run(domain, through, topics):
        folder = save(tmp_path / str(through), *small_tables(through))
        rttp_graph.run(folder, domain=domain, model="ewma", topics=topics)
        return contents(graph, domain)

    return run


def test_replacing_every_topic_node_gives_the_same_graph_and_keeps_what_the_user_added(graph, domain, run):
    for name in (domain, domain + "2"):
        run(name, 2025, 10)
        cypher(graph, ADD_MINE, domain=name)
    node_of_first = "MATCH (t:Topic|FormerTopic {domain: $domain, id: 1}) RETURN elementId(t)"
    before = cypher(graph, node_of_first, domain=domain)
    for step in ((2026, 10), (2026, 4), (2026, 8)):
        with through_drafts():
            replaced = run(domain, *step)
        assert replaced == run(domain + "2", *step)
        assert cypher(graph, READ_MINE, domain=domain) == [{"note": "keep"}] * 10
        if step == (2026, 10):
            assert cypher(graph, node_of_first, domain=domain) != before
    assert replaced["FormerTopic"]
    assert not replaced["DraftTopic"]
    placements = "RETURN COUNT { (p:Paper {domain: $domain})-[:ABOUT]->() WHERE p.rttpId IS NOT NULL } AS n"
    assert cypher(graph, placements, domain=domain) == [{"n": len(replaced["Paper"])}]


@pytest.mark.parametrize("fatal", ["publish", "discard_drafts"])
def test_a_run_that_dies_beside_its_drafts_shows_whole_results_and_is_finished_by_the_next(
    graph, domain, run, fatal
):
    old, new = run(domain + "2", 2025, 6), run(domain + "2", 2026, 6)
    run(domain, 2025, 6)
    with through_drafts():
        with patch(f"rttp_graph.pipeline.stages.{fatal}", side_effect=SystemExit), pytest.raises(SystemExit):
            run(domain, 2026, 6)
        held, expected = contents(graph, domain), old if fatal == "publish" else new
        assert len(held["DraftTopic"]) == 6
        for name in ("Topic", "Paper-ABOUT-Topic", "Topic-HAS_FORECAST-Forecast"):
            assert held[name] == expected[name]
        assert run(domain, 2026, 6) == new
