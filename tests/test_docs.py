"""The examples on the pages that tests/answers/test_docs.py leaves, and the links between all pages."""

import re
import shlex
from pathlib import Path
from unittest.mock import patch

import pytest

from rttp_graph.graph.local.server import LocalServer
from rttp_graph.graph.published import COLUMNS, PAPER_COLUMNS
from tests.commands import rttp
from tests.pipeline.small import save, small_tables

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OWN_PAGES = [
    page
    for page in PAGES
    if page.stem not in ("queries", "report", "python")
    and re.search(r"^(rttp |```cypher)", page.read_text(encoding="utf-8"), re.MULTILINE)
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", OWN_PAGES, ids=lambda page: page.stem)
def test_examples_run(graph, demo, page, tmp_path, monkeypatch):
    monkeypatch.chdir(save(tmp_path, *small_tables()))
    for text in blocks(page, "cypher"):
        assert graph.query(text)[1], text
    commands = [shlex.split(line, comments=True) for line in "".join(blocks(page, "sh")).splitlines()]
    # The shared server must stay up; tests/graph stops a real one.
    with patch.object(LocalServer, "stop"), patch("webbrowser.open"):
        for _, *arguments in (command for command in commands if command[:1] == ["rttp"]):
            outcome = rttp(*arguments)
            assert outcome.out or outcome.err
    if any("drop" in command for command in commands):
        assert "Nothing has changed" in rttp("demo").err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_exported_columns_are_as_documented():
    text = (ROOT / "docs/data.md").read_text(encoding="utf-8")
    for table, columns in (COLUMNS | {"papers": PAPER_COLUMNS}).items():
        assert f"| `{table}` | `{', '.join(columns)}` |" in text
