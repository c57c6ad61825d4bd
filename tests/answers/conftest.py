import shutil

import pytest

import rttp_graph
from tests.answers.hostile import DOMAIN, tables

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="session")
def refreshed(graph):
    """A small field full of markup, before and after a refresh that adds a year and merges topics."""
    papers, links = tables()
    earlier = papers[papers.year < papers.year.max()]
    settings = {"domain": DOMAIN, "model": "ewma"}
    before = rttp_graph.run(earlier, links[links.citing_doi.isin(earlier.doi)], topics=14, **settings)
    return before, rttp_graph.run(papers, links, topics=10, **settings)


@pytest.fixture(scope="session")
def field(refreshed):
    return refreshed[1]


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)
