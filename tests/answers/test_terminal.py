import csv
import io
import os
import subprocess
import sys
from unittest.mock import patch

import pytest

from rttp_graph.graph.library import library
from tests.answers.hostile import DOMAIN, FORMULA_VENUE
from tests.commands import RTTP, rttp


def test_query_lists_and_shows_the_library():
    assert [row["name"] for row in rttp("query", "--format", "json").json()] == list(library())
    assert rttp("query", "history", "--show").out == library()["history"].text


def test_a_table_says_what_it_is(demo):
    title = rttp("query", "history", "--domain", demo, "-p", "topic=1").out.splitlines()[0]
    assert title.startswith("demo (synthetic), by citations: ") and title.endswith("(topic 1)")
    assert "Check the topic" in rttp("query", "history", "--domain", demo, "-p", "topic=9999").err


def test_csv_is_alone_and_keeps_formulas_as_text(field):
    rows = csv.DictReader(io.StringIO(rttp("query", "coverage", "--domain", DOMAIN, "--format", "csv").out))
    assert [row["venue"] for row in rows] == [f"'{FORMULA_VENUE}", "Synthetic 1"]


def test_own_cypher_takes_parameters(graph):
    given = ["-p", "a=3", "-p", "b=x=' //", "-p", 'c=["u", 1.5]', "--domain", "7"]
    found = rttp("query", "RETURN [$a, $b, $c, $domain] AS v", *given, "--format", "json").json()
    assert found == [{"v": [3, "x=' //", ["u", 1.5], "7"]}]
    assert "like top=5" in rttp("query", "top-topics", "-p", "top", fails=True).err


def test_topic_is_found_by_meaning(demo):
    shown = rttp("topic", "text", "generation", "by", "LLMs", "--domain", demo).out
    assert "Language Models" in shown.splitlines()[0]
    for part in ("synthetic", "emerging", "Forecast for 2027", "Newest sessions", "Most cited papers"):
        assert part in " ".join(shown.split())


@pytest.mark.parametrize(
    ("words", "message"), [("medieval bread recipes", "No topic"), ("9999", "no topic 9999"), (" ", "empty")]
)
def test_topic_does_not_guess(demo, words, message):
    assert message in rttp("topic", words, "--domain", demo, fails=True).err


def test_topic_as_json_agrees_with_the_history_query(field):
    topic = field.topics.topic_id.iloc[1]
    rows = rttp("topic", topic, "--domain", DOMAIN, "--format", "json").json()
    history = rttp("query", "history", "-p", f"topic={topic}", "--domain", DOMAIN, "--format", "json").json()
    assert len(rows) == len(history)
    for row, expected in zip(rows, history, strict=True):
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_topic_prints_markup_as_text(field, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    marked = field.leading_papers[field.leading_papers["rank"] == 1].nlargest(1, "citations").iloc[0]
    assert "[bold]" in marked.title and marked.title in rttp("topic", marked.topic_id, "--domain", DOMAIN).out


def test_browser_keeps_the_password_out_of_urls_and_logs(server):
    address = server.address()
    with patch("webbrowser.open") as opened:
        shown = rttp("browser")
    (url,) = opened.call_args.args
    assert url.startswith(address.browser_url) and url in shown.out and str(server.password_file) in shown.out
    assert address.password not in url + shown.out + shown.err


def test_browser_shows_a_terminal_the_password(server, capsys, monkeypatch):
    from rttp_graph.cli.browser_view import show_browser

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show_browser(launch=False)
    assert f"Password: {server.address().password}" in capsys.readouterr().out


def test_browser_points_at_the_users_own_server(monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://localhost:7000")
    monkeypatch.setenv("NEO4J_PASSWORD", "secret-word")
    shown = rttp("browser", "--no-open")
    assert "http://localhost:7474/browser/?dbms=bolt://neo4j@localhost:7000\n" in shown.out
    assert "secret-word" not in shown.out + shown.err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("rttp fore", ["forecast"]), ("rttp query t", ["top-topics", "track-record", "trends"])],
)
def test_completion(typed, offered):
    asked = {"_RTTP_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert subprocess.check_output(RTTP, env=os.environ | asked, text=True).split() == offered


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", "neo4j"),
        ("forecast --domain demo", "pandas.core"),
        ("query rising --domain demo", "pandas.core"),
        ("report --domain demo", "torch"),
        ("topic 1 --domain demo", "torch"),
    ],
)
def test_commands_import_only_what_they_need(demo, command, unwanted):
    traced = [sys.executable, "-X", "importtime", *RTTP[1:], *command.split()]
    trace = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
    assert "typer" in trace and f" {unwanted}\n" not in trace


def test_a_command_leaves_quietly_after_loading_sentence_transformers():
    program = "import sentence_transformers, rttp_graph.cli; rttp_graph.cli.main()"
    done = subprocess.run([sys.executable, "-c", program, "--help"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
