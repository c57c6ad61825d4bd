"""`rttp run` against a real server."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from rttp_graph.forecasting.popularity import popularity
from rttp_graph.graph.aggregates import GraphLexicon
from rttp_graph.graph.mirror import Mirror
from rttp_graph.settings import Settings
from rttp_graph.sources.demo import PLANTED, demo_corpus, planted_topics
from rttp_graph.sources.tables import read_corpus
from rttp_graph.topics.align import align
from rttp_graph.topics.headings import describe_sessions
from rttp_graph.topics.lexicon import MemoryLexicon
from tests.commands import cypher, rttp
from tests.pipeline.small import QUICK, contents, last_transaction, save, small_tables
from tests.shared_data import shared_path

pytestmark = pytest.mark.usefixtures("graph")


def exported(domain, folder):
    rttp("export", "--domain", domain, "--out", folder, "--format", "parquet")
    return {path.stem: pd.read_parquet(path) for path in folder.glob("*.parquet")}


def test_the_demo_finds_its_planted_trends_and_says_it_is_synthetic(demo, tmp_path):
    tables, corpus = exported(demo, tmp_path), demo_corpus()
    truth = tables["papers"].doi.map(dict(zip(corpus.papers.doi, planted_topics(corpus), strict=True)))
    main_subject = truth.groupby(tables["papers"].topic_id).agg(lambda names: names.mode()[0])
    found = tables["topics"].groupby(tables["topics"].topic_id.map(main_subject)).trend.agg(set)
    assert found.to_dict() == {name: {trend} for name, trend in PLANTED.items()}
    assert all(table.synthetic.all() for table in tables.values())
    shown = rttp("demo").out
    assert "(synthetic)" in shown
    assert "/browser/" in shown.splitlines()[-1]


@pytest.mark.parametrize("name", ["architecture", "databases", "visualization", "web"])
def test_a_real_corpus_runs_from_files_to_forecasts(graph, name, tmp_path):
    folder = shared_path(f"corpora/{name}")
    outcome, corpus = rttp("run", folder, "--domain", name), read_corpus([folder])
    (found,) = cypher(
        graph,
        """MATCH (t:Topic {domain: $name})
        RETURN sum(t.forecastShare) AS share, collect(t.forecastRank) AS ranks, min(t.forecastYear) AS year,
          count(CASE WHEN t.forecastLow <= t.forecastShare <= t.forecastHigh THEN 1 END) AS bounded,
          COUNT { (:Venue)-[:HELD]->(:Edition)<-[:PUBLISHED_AT]-(:Paper {domain: $name}) } AS papers,
          COUNT { (:Paper {domain: $name})-[:CITES]->(:Paper) } AS links""",
        name=name,
    )
    assert found["share"] == pytest.approx(1)
    assert sorted(found["ranks"]) == list(range(1, found["bounded"] + 1))
    assert (found["papers"], found["links"]) == (len(corpus.papers), len(corpus.links))
    assert found["year"] == corpus.papers.year.max() + 1
    assert ("count papers" in outcome.err) == (name == "databases")
    tables = exported(name, tmp_path)
    assert tables["papers"].citations.isna().sum() == corpus.papers.citations.isna().sum()
    assert np.allclose(tables["popularity"].dropna(subset="share").groupby("year").share.sum(), 1)


def test_the_papers_method_runs_as_published(graph, domain, tmp_path):
    papers, _ = small_tables()
    papers.loc[::10, "session"] = ""
    rttp("run", save(tmp_path / "in", papers), "--domain", domain, "--method", "paper", "--topics", 4)
    tables = exported(domain, tmp_path)
    assert set(tables["forecasts"].model) == {"paper-epn"}
    assert (tables["papers"].topic_id.isna() == tables["papers"].session.isna()).all()
    assert (tables["papers"].groupby(["year", "session"]).topic_id.nunique() == 1).all()


def test_cypher_and_python_agree_on_word_weights_and_popularity(graph, domain, tmp_path):
    papers, links = small_tables()
    papers["citations"] = papers.citations.mask((papers.year == 2020) | (papers.index % 3 == 0))
    folder = save(tmp_path / "in", papers, links)
    rttp("run", folder, "--domain", domain, *QUICK)
    corpus, settings = read_corpus([folder]), Settings(topics=6)
    in_graph = GraphLexicon(Mirror(graph, domain))
    in_memory = MemoryLexicon(describe_sessions(corpus, settings))
    assert in_graph.idf().to_dict() == pytest.approx(in_memory.idf().to_dict())
    keys = corpus.sessions.key
    for pairs in (None, pd.DataFrame({"a": keys[:30]}).merge(pd.DataFrame({"b": keys[30:]}), "cross")):
        assert len(in_graph.shared_weights(pairs)) > 10
        pd.testing.assert_frame_equal(
            in_graph.shared_weights(pairs), in_memory.shared_weights(pairs), check_dtype=False
        )
    expected = popularity(corpus, align(corpus, settings), "citations")
    stored = exported(domain, tmp_path)["popularity"]
    np.testing.assert_allclose(stored[list(expected)].astype(float), expected.astype(float))
    assert stored[stored.year == 2020][["citations", "share"]].isna().all(axis=None)


def test_row_order_never_changes_the_results(graph, domain, tmp_path):
    papers, links = small_tables()
    rttp("run", save(tmp_path / "a", papers, links), "--domain", domain)
    shuffled = (table.sample(frac=1, random_state=1) for table in (papers, links))
    rttp("run", save(tmp_path / "b", *shuffled), "--domain", domain + "2")
    assert contents(graph, domain) == contents(graph, domain + "2")


@pytest.mark.parametrize("reordered", [False, True])
def test_an_unchanged_input_writes_nothing_and_loads_no_model(graph, domain, tmp_path, reordered):
    papers, links = small_tables()
    arguments = ["run", str(save(tmp_path, papers, links)), "--domain", domain, *QUICK]
    rttp(*arguments)
    before = last_transaction(graph)
    if reordered:
        save(tmp_path, papers[::-1], links)
    script = (
        "import sys; from rttp_graph.cli import app; app(standalone_mode=False); print(sorted(sys.modules))"
    )
    again = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    assert "Nothing has changed" in again.stderr
    assert not any(f"'{module}'" in again.stdout for module in ("torch", "sklearn", "dagster"))
    assert ("'pandas'" in again.stdout) == reordered
    assert last_transaction(graph) == before


def test_changed_rows_are_updated_and_removed_rows_disappear(graph, domain, tmp_path):
    papers, links = small_tables()
    rttp("run", save(tmp_path / "in", papers, links), "--domain", domain, *QUICK)
    papers.loc[0, ["title", "session"]] = ["A new title", "A new heading"]
    papers.loc[1, "year"] = 2019
    papers.loc[papers.year != papers.year[60], "session"] += "."
    papers["citations"] = papers.citations.mask(papers.index == 2)
    folder = save(
        tmp_path / "in", papers[papers.session != papers.session[60]].drop([3, 4], errors="ignore"), links[5:]
    )
    rttp("run", folder, "--domain", domain, *QUICK)
    rttp("run", folder, "--domain", domain + "2", *QUICK)
    refreshed, fresh = contents(graph, domain), contents(graph, domain + "2")
    for name in (name for name in fresh if "Topic" not in name and name not in ("Forecast", "ModelSkill")):
        assert refreshed[name] == fresh[name], name
    assert {paper["doi"]: paper["citations"] for paper in refreshed["Paper"]}[papers.doi[2]] is None


def test_a_run_repairs_what_was_deleted_by_hand(graph, domain, tmp_path):
    folder = save(tmp_path, *small_tables())
    rttp("run", folder, "--domain", domain, *QUICK)
    before = contents(graph, domain)
    cypher(graph, "MATCH (:Paper {domain: $domain})-[link:CITES]->() DELETE link", domain=domain)
    rttp("run", folder, "--domain", domain, *QUICK)
    assert contents(graph, domain) == before


@pytest.mark.parametrize(
    "fault", ["bad cell", "no rows", "half the papers", "no links", "no counts", "bad model"]
)
def test_a_refused_input_leaves_the_graph_as_it_was(graph, tmp_path, fault):
    papers, links = small_tables()
    rttp("run", save(tmp_path / "good", papers, links), "--domain", "guarded", *QUICK)
    before = last_transaction(graph)
    tables, options, message = {
        "bad cell": ((papers.assign(year="soon"), links), (), "row 2, column year"),
        "no rows": ((papers[:0], links), (), "no papers"),
        "half the papers": ((papers[::2], links), (), "--replace"),
        "no links": ((papers,), (), "citation links"),
        "no counts": ((papers.assign(citations=papers.citations[::2]), links), (), "citation counts"),
        "bad model": ((papers, links), ("--model", "oracle"), "no model 'oracle'"),
    }[fault]
    outcome = rttp("run", save(tmp_path / "bad", *tables), "--domain", "guarded", *options, fails=True)
    assert message in outcome.err
    assert last_transaction(graph) == before


def test_replace_accepts_a_smaller_or_empty_corpus(graph, domain, tmp_path):
    papers, _ = small_tables()
    for rows in (papers, papers[::2], papers[:0], papers):
        rttp("run", save(tmp_path, rows), "--domain", domain, "--replace", *QUICK)
        held = contents(graph, domain)
        assert len(held["Paper"]) == len(held["Paper-ABOUT-Topic"]) == len(rows)
        assert len(held["Topic"]) == (6 if len(rows) else 0)
        assert held["Forecast"]


def test_a_refresh_keeps_topic_ids_and_scores_the_earlier_forecast(graph, domain, tmp_path):
    rttp("run", save(tmp_path / "in", *small_tables(2025)), "--domain", domain, *QUICK)
    before = exported(domain, tmp_path)
    rttp("run", save(tmp_path / "in", *small_tables(2026)), "--domain", domain, *QUICK)
    after = exported(domain, tmp_path)
    both = before["papers"].merge(after["papers"], on="doi")
    assert (both.topic_id_x == both.topic_id_y).mean() >= 0.98
    assert set(after["forecasts"].data_through) == {2026}
    ledger = (
        pd.DataFrame(contents(graph, domain)["Forecast"]).query("dataThrough == 2025").set_index("topicId")
    )
    assert len(ledger) == len(before["forecasts"])
    assert not ledger.current.any()
    assert ledger[ledger.year > 2026].actualShare.isna().all()
    scored = ledger[ledger.year == 2026]
    assert scored.settled.all()
    said = before["forecasts"].query("year == 2026").set_index("topic_id").share
    actual = after["popularity"].query("year == 2026").set_index("topic_id").share
    assert scored.error.to_dict() == pytest.approx((said - actual)[scored.index].to_dict())


def test_a_year_with_almost_no_citations_does_not_settle_a_forecast(graph, domain, tmp_path):
    papers = small_tables()[0]
    papers.loc[papers.year == 2026, "citations"] = (papers.index[papers.year == 2026] % 9 == 0).astype(int)
    for rows in (papers[papers.year < 2026], papers):
        rttp("run", save(tmp_path, rows), "--domain", domain, *QUICK)
    (record,) = rttp("query", "track-record", "--domain", domain, "--format", "json").json()
    assert (record["year"], record["settled"]) == (2026, False)


def test_realigning_records_merges_and_never_reuses_an_id(graph, domain, tmp_path):
    folder, ids = save(tmp_path, *small_tables()), []
    for topics in (10, 4, 8):
        rttp("run", folder, "--domain", domain, "--model", "ewma", "--topics", topics)
        ids.append({topic["id"] for topic in contents(graph, domain)["Topic"]})
    assert list(map(len, ids)) == [10, 4, 8]
    assert not (ids[0] - ids[1]) & ids[2]
    held = contents(graph, domain)
    assert {topic["id"] for topic in held["FormerTopic"]} >= ids[0] - ids[1]
    assert held["FormerTopic-MERGED_INTO-Topic"]
    assert held["Topic-SPLIT_INTO-Topic"] + held["FormerTopic-SPLIT_INTO-Topic"]
    assert len(held["Paper-ABOUT-Topic"]) == len(held["Paper"])


def test_corrections_survive_a_refresh_and_can_be_undone(graph, domain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def labels(through):
        outcome = rttp("run", save(tmp_path / "in", *small_tables(through)), "--domain", domain, *QUICK)
        return {topic["id"]: topic["label"] for topic in contents(graph, domain)["Topic"]}, outcome.err

    generated, _ = labels(2025)
    corrections = tmp_path / "corrections.toml"
    corrections.write_text(f'[{domain}]\nmerge = [[2, 3]]\nrename = {{ 1 = "Mine", Nothing = "Else" }}')
    for through in (2025, 2026):
        corrected, messages = labels(through)
        assert (corrected[1], 3 in corrected, "Nothing" in messages) == ("Mine", False, True)
    corrections.unlink()
    undone, _ = labels(2026)
    assert undone[1] == generated[1]
    assert undone.keys() >= generated.keys()


def test_users_text_stays_text(graph, tmp_path, home):
    name = "../../x`}) DETACH DELETE n // '\" [bold]"
    papers, _ = small_tables()
    titles = ['=HYPERLINK("x")', "'}) MATCH (n) DETACH DELETE n //", "\x1b[31m$title `x`"]
    papers.loc[:2, "title"] = titles
    assert name in rttp("run", save(tmp_path / "in", papers), "--domain", name, *QUICK).out
    assert {paper["title"] for paper in contents(graph, name)["Paper"]} >= set(titles)
    assert len(list((home / "storage").glob("x-detach-delete-n-bold-*"))) == 1
    rttp("export", "--domain", name, "--out", tmp_path)
    assert "'" + titles[0] in set(pd.read_csv(tmp_path / "papers.csv").title)


def test_an_export_replaces_an_export_but_never_an_input_and_can_be_read_back(demo, tmp_path):
    given = (save(tmp_path / "in", small_tables()[0]) / "papers.csv").read_bytes()
    assert (
        "not an earlier export" in rttp("export", "--domain", demo, "--out", tmp_path / "in", fails=True).err
    )
    assert (tmp_path / "in/papers.csv").read_bytes() == given
    for _ in range(2):
        rttp("export", "--domain", demo, "--out", tmp_path / "out")
    pd.testing.assert_frame_equal(read_corpus([tmp_path / "out"]).papers, demo_corpus().papers)


def test_other_domains_and_the_users_own_data_are_untouched(graph, domain, tmp_path):
    papers, _ = small_tables()
    for name in (domain, domain + "2"):
        rttp("run", save(tmp_path, papers), "--domain", name, *QUICK)
    other = contents(graph, domain + "2", state=True)
    cypher(
        graph,
        """MATCH (t:Topic {domain: $domain, id: 1}) SET t.myNote = 'keep'
        CREATE (:Paper {domain: $domain, title: 'Mine'})-[:ABOUT]->(t)-[:NEAR]->(:Topic {domain: $domain})""",
        domain=domain,
    )
    rttp("run", save(tmp_path, papers[9:]), "--domain", domain, *QUICK)
    mine = """MATCH (:Paper {domain: $domain, title: 'Mine'})-->(t)-->(o:Topic)
        WHERE o.id IS NULL RETURN t.myNote AS n"""
    assert cypher(graph, mine, domain=domain) == [{"n": "keep"}]
    rttp("drop", "--domain", domain, "--yes")
    left = cypher(graph, "MATCH (n {domain: $domain}) DELETE n RETURN count(n) AS nodes", domain=domain)
    assert left == [{"nodes": 2}]
    assert contents(graph, domain + "2", state=True) == other


@pytest.mark.parametrize("years", [1, 2])
def test_too_few_years_get_a_simpler_model_under_its_own_name(domain, tmp_path, years):
    outcome = rttp(
        "run", save(tmp_path, small_tables(2017 + years)[0]), "--domain", domain, "--format", "json"
    )
    (model,) = {row["model"] for row in outcome.json()}
    assert "epn" not in model
    assert "year" in outcome.err.partition("Note:")[2]


def test_a_corpus_with_no_sessions_still_runs(domain, tmp_path):
    papers = small_tables()[0][["venue", "year", "title"]]
    outcome = rttp("run", save(tmp_path, papers), "--domain", domain, *QUICK)
    assert "titles" in outcome.err
    assert "share of papers" in outcome.out


def test_backtest_compares_models(demo):
    rows = rttp(
        "backtest", "--domain", demo, "--models", "mey, ewma", "--origins", 2, "--format", "json"
    ).json()
    assert {row["model"]: row["origins"] for row in rows} == {"mey": 2, "ewma": 2}
    assert next(row["relative_rmse"] for row in rows if row["model"] == "mey") == pytest.approx(1)


def test_machine_formats_hold_nothing_but_the_table(demo):
    as_json = rttp("forecast", "--domain", demo, "--format", "json").json()
    as_csv = rttp("forecast", "--domain", demo, "--format", "csv").out.splitlines()
    assert as_csv[0].split(",") == list(as_json[0])
    assert len(as_csv) == len(as_json) + 1
    assert demo in {row["domain"] for row in json.loads(rttp("status", "--format", "json").out)}
