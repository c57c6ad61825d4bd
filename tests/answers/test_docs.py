"""Every example in the pages on queries, the report and Python runs."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from rttp_graph.graph.library import library
from rttp_graph.report.findings import TABLES
from rttp_graph.sources.demo import demo_tables
from tests.commands import RTTP, rttp

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {name: (DOCS / f"{name}.md").read_text(encoding="utf-8") for name in ("queries", "report", "python")}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", "".join(PAGES.values()), re.DOTALL)


def table_rows(page, heading):
    """Each row's name, and the names in its last cell."""
    section = PAGES[page].partition(heading)[2].partition("\n## ")[0]
    return {
        name: re.findall(r"`(\w+)`", last) for name, last in re.findall(r"\| `(.+?)` .*\|(.*)\|\n", section)
    }


@pytest.mark.parametrize("line", "".join(blocks("sh")).splitlines())
def test_command(demo, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program, *arguments = shlex.split(line)
    if program == "python":
        shown = subprocess.check_output([sys.executable, *arguments])
    elif "--install-completion" in arguments:  # it looks for the shell among its parent processes
        monkeypatch.setenv("HOME", str(tmp_path))
        shown = subprocess.check_output(["bash", "-c", shlex.join([*RTTP, *arguments]) + " || exit"])
    else:
        with patch("webbrowser.open"):
            outcome = rttp(*arguments)
        shown = outcome.out
        assert "Nothing in this domain" not in outcome.err
    assert shown or any(tmp_path.iterdir())


def test_cypher(graph, demo):
    assert [len(graph.query(text)[1]) for text in blocks("cypher")] == [3]


def test_python(demo, tmp_path, monkeypatch):
    pytest.importorskip("py2neo")
    monkeypatch.chdir(tmp_path)
    demo_tables(papers=900)[0].to_csv("papers.csv", index=False)
    names = {}
    exec("\n".join(blocks("python")), names)
    assert names["field"].topics.label.tolist() == names["stored"].topics.label.tolist()
    assert names["headings"] and len(names["shares"]) == 3
    assert Path("my-field.html").exists() and Path("topic.html").exists()


def test_tables_match_the_product(field):
    parameters = {name: list(query.parameters)[1:] for name, query in library().items()}
    assert table_rows("queries", "## The library") == parameters
    frames = table_rows("python", "## A field")
    assert set(frames) == {*TABLES, "papers"}
    assert all(set(columns) <= set(getattr(field, name)) for name, columns in frames.items())
