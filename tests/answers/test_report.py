"""The report in a real browser, with markup in every kind of text."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.graph.domains import domain_state, update_domain
from rttp_graph.report import prose, stored
from rttp_graph.report.layout import place_on_grid
from tests.answers.hostile import DOMAIN, MARKUP
from tests.commands import rttp

SHOWN_LABELS = "#topics tbody tr:visible td:nth-child(2)"


@pytest.fixture(scope="module")
def marked(field):
    """Labels come from cleaned phrases, but a user's corrections can set any."""
    topics = field.topics
    labels = topics.label.mask(topics["rank"] == 1, MARKUP).mask(topics["rank"] == 2, "<b>x</b> &lt; $y$")
    keywords = [[*words, MARKUP] for words in topics.keywords]
    return replace(
        field, topics=topics.assign(label=labels, keywords=keywords), notes=[MARKUP], synthetic=True
    )


@pytest.fixture(scope="module")
def opened(chromium, marked, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    marked.save_report(path)
    page, events = chromium.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: events.append(error))
    page.on("console", lambda message: message.type == "error" and events.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("data:", "blob:")) or events.append(request.url)
    )
    page.goto(path.as_uri())
    page.wait_for_selector("[data-chart=coverage] .main-svg")
    return page, events, path


@pytest.fixture
def page(opened):
    """After each test: nothing has failed or run, and only the file itself was requested."""
    page, events, path = opened
    yield page
    assert events == [path.as_uri()]
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0


def test_it_leads_with_the_answer_and_draws_every_chart(page, marked):
    assert page.inner_text("h1") == f"What is rising in {DOMAIN}"
    assert "Synthetic data" in page.inner_text("header")
    assert page.locator(".plot:visible").count() == page.locator(".js-plotly-plot:visible").count() == 7
    assert page.locator(SHOWN_LABELS).all_inner_texts() == marked.topics.label.tolist()
    assert page.locator("[data-chart=ranking] .ytick").all_text_contents()[1] == marked.topics.label[1]
    assert MARKUP in page.inner_text("#data") and "Earlier refreshes made" in page.inner_text("#trust")


def test_sorting_and_search(page, marked):
    page.click("#topics th >> text=Papers")
    by_size = marked.topics.sort_values("papers", ascending=False, kind="stable")
    assert page.locator(SHOWN_LABELS).all_inner_texts() == by_size.label.tolist()
    page.click("#topics th >> text=#")
    assert page.locator(SHOWN_LABELS).all_inner_texts() == marked.topics.label.tolist()
    page.fill("#search", marked.topics.keywords[4][0].upper())
    found = page.locator(SHOWN_LABELS).all_inner_texts()
    assert marked.topics.label[4] in found and len(found) < len(marked.topics)
    page.fill("#search", "zzz")
    assert page.is_visible("#no-match")
    page.fill("#search", "")


def test_each_topic_opens_with_its_chart_and_evidence(page, marked):
    for topic in marked.topics.itertuples():
        page.click(f"#topics a[href='#topic-{topic.topic_id}']")
        page.wait_for_selector(f"#topic-{topic.topic_id} .scatterlayer .point")
        shown = page.inner_text("article:visible")
        paper = marked.leading_papers.title[marked.leading_papers.topic_id == topic.topic_id].iloc[0]
        assert paper in shown and f"{topic.share:.1%} of citations" in shown


def test_a_mark_opens_its_topic(page):
    mark = page.locator("[data-chart=ranking] .scatterlayer .point").first
    mark.click(force=True)
    first = page.evaluate("document.querySelector('[data-chart=ranking] .plot').data[0].customdata[0]")
    page.wait_for_selector(f"#topic-{first}")


def test_saved_figures_say_what_they_show(page):
    saved = {}
    for kind in ("svg", "png"):
        with page.expect_download() as download:
            page.click(f"[data-chart=ranking] [data-format={kind}]")
        saved[kind] = download.value.path().read_bytes()
    svg = ElementTree.fromstring(saved["svg"])
    text = "".join(svg.itertext())
    assert "Forecast share of citations in 2027" in text and "(synthetic)" in text
    assert not [node for node in svg.iter() if node.tag.endswith(("script", "img", "}a"))]
    assert saved["png"].startswith(b"\x89PNG")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_selector("[data-chart=ranking] .main-svg[width^='3']")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_command_writes_one_small_file(demo, tmp_path):
    rttp("report", "--domain", demo, "--out", tmp_path / "new/report.html")
    (written,) = (tmp_path / "new").iterdir()
    assert written.stat().st_size < 3e6 and "Synthetic data" in written.read_text()
    assert "not a file" in rttp("report", "--domain", demo, "--out", tmp_path, fails=True).err


def test_a_refresh_in_mid_read_starts_it_again(graph, field, monkeypatch):
    revision, read, seen = domain_state(graph, DOMAIN)["revision"], stored.published_with, []

    def refreshed_meanwhile(graph, state):
        seen.append(state["revision"])
        update_domain(graph, DOMAIN, revision=revision + 1)
        return read(graph, state)

    monkeypatch.setattr(stored, "published_with", refreshed_meanwhile)
    stored.read_findings(graph, DOMAIN)
    assert seen == [revision, revision + 1]


def test_a_better_baseline_is_admitted(field):
    skill = field.skill.head(2).assign(model=["last-year", "ewma"], relative_rmse=[0.6, 0.9])
    said = prose.skill_sentences(replace(field, skill=skill))[0]
    assert "10% below that of a five-year mean, and 50% above the best baseline's" in said


@given(st.sets(st.integers(1990, 2010), min_size=1))
def test_year_spans_name_exactly_the_years(years):
    spans = [[int(year) for year in span.split("–")] for span in prose.year_spans(years).split(", ")]
    assert [year for span in spans for year in range(span[0], span[-1] + 1)] == sorted(years)


@settings(max_examples=8)
@given(st.integers(1, 60))
def test_each_topic_has_a_cell_of_its_own(count):
    cells = place_on_grid(count, [(at, at + 1) for at in range(count - 1)])
    assert len({tuple(cell) for cell in cells}) == count
