import pandas as pd
import pytest

import rttp_graph
from rttp_graph.report.findings import TABLES
from tests.answers import hostile


def test_memory_and_graph_agree(graph, domain, monkeypatch):
    papers, links = hostile.tables()
    settings = {"domain": domain, "topics": 8, "model": "ewma"}
    stored = rttp_graph.run(papers, links, **settings)
    monkeypatch.setattr("neo4j.GraphDatabase.driver", None)
    in_memory = rttp_graph.analyze(papers, links, **settings)
    for name in (*TABLES, "papers"):
        pd.testing.assert_frame_equal(getattr(in_memory, name), getattr(stored, name), obj=name)
    assert (repr(in_memory), in_memory.notes) == (repr(stored), stored.notes)


def test_one_year_of_bare_titles_is_enough(tmp_path):
    papers = hostile.tables()[0].query("year == 2026")[["venue", "year", "title"]]
    papers.to_csv(tmp_path / "papers.csv", index=False)
    field = rttp_graph.analyze(tmp_path, topics=3, horizon=1)
    assert field.measure == "papers" and field.popularity.citations.isna().all()
    assert all(
        plot().data for plot in (field.plot_shares, field.plot_map, field.plot_venues, field.plot_backtest)
    )
    field.save_report(tmp_path / "report.html")
    assert "too few years to test the model" in (tmp_path / "report.html").read_text()


def test_charts_draw_the_stored_values(field):
    drawn = {
        id: x for trace in field.plot_forecast().data for id, x in zip(trace.customdata, trace.x, strict=True)
    }
    assert drawn == pytest.approx(field.topics.set_index("topic_id").share.to_dict(), abs=1e-5)

    topic = field.topics.iloc[0]
    traces = {trace.name: trace for trace in field.plot_topic(topic.label).data}
    observed = dict(zip(traces["share of citations"].x, traces["share of citations"].y, strict=True))
    assert observed[hostile.MISSING_YEAR] is None and observed[hostile.UNCOUNTED_YEAR] is None
    assert (traces["80% range"].y[0], traces["80% range"].y[-1]) == pytest.approx(
        (topic.high, topic.low), abs=1e-5
    )

    cells = pd.DataFrame(field.plot_shares().data[0].z, columns=field.plot_shares().data[0].x)
    assert cells[2026].sum() == pytest.approx(1, abs=1e-3) and cells[hostile.MISSING_YEAR].isna().all()


def test_search_and_query_return_frames(field):
    assert "priva" in field.search("protecting personal data").label[0].lower()
    found = rttp_graph.query("top-topics", hostile.DOMAIN, top=2)
    assert found.label.tolist() == field.topics.label.head(2).tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"papers": pd.DataFrame({"title": ["x"]})}, "venue"),
        ({"papers": pd.DataFrame(columns=["venue", "year", "title"])}, "no papers|no rows"),
        ({"papers": "absent.csv"}, "does not exist"),
        ({"citations": "links.csv"}, "two data frames"),
        ({"topics": 1}, "topics cannot be 1"),
        ({"topcs": 5}, "topcs"),
        ({"model": "oracle"}, "no model"),
    ],
)
def test_bad_input_is_explained(change, message):
    with pytest.raises(rttp_graph.InputError, match=message):
        rttp_graph.analyze(**{"papers": hostile.tables()[0]} | change)
