"""Neo4j Browser, as a newcomer uses it."""

import html
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rttp_graph.cli.browser_view import login_url
from rttp_graph.graph.guide import write_guide
from rttp_graph.graph.statements import CYPHER_DIR

FILES = sorted((CYPHER_DIR / "queries").rglob("*.cypher"))
PATIENCE = 30_000


def log_in(page, address):
    page.goto(login_url(address))
    expect(page.get_by_test_id("username")).to_have_value(address.username, timeout=PATIENCE)
    page.get_by_test_id("password").fill(address.password)
    page.get_by_test_id("connect").click()
    page.wait_for_selector(".rttp-run")


def test_the_guide_holds_every_query(tmp_path):
    write_guide(tmp_path)
    held = re.findall(r'data-populate="([^"]*)"', (tmp_path / "guide.html").read_text())
    assert sorted(map(html.unescape, held)) == sorted(file.read_text() for file in FILES)


def test_every_query_runs_on_a_click_and_no_other_host_is_reached(chromium, server, graph, field, demo):
    # Browser draws 300 nodes at most, which may be those of other tests' domains.
    _, topics = graph.query("MATCH (t:Topic) WHERE size(t.label) > 6 RETURN left(t.label, 6) AS start", {})
    page, hosts, ran = chromium.new_page(viewport={"width": 1400, "height": 1000}), set(), []
    page.on(
        "requestfailed", lambda request: request.failure == "csp" or hosts.add(urlsplit(request.url).hostname)
    )
    page.on("response", lambda response: hosts.add(urlsplit(response.url).hostname))
    log_in(page, server.address())
    frames, guide = page.get_by_test_id("frame"), page.get_by_test_id("frame").filter(has_text=":play http")
    count = frames.count()
    while len(ran) < len(FILES):
        if ran:
            guide.get_by_test_id("nextSlide").first.click()
            expect(guide.locator(".rttp-run").last).not_to_have_text(ran[-1])
        for link in guide.locator(".rttp-run").all():
            ran.append(link.inner_text())
            link.click()
            expect(frames).to_have_count(count + 1, timeout=PATIENCE)
            if "topic-" in ran[-1]:
                expect(frames.first).to_contain_text("Topic (", timeout=PATIENCE)
                captions = "".join(frames.first.locator("g.node text").all_text_contents())
                assert any(topic["start"] in captions for topic in topics)
                assert "CITES_TOPIC" not in frames.first.inner_text()
            else:
                expect(frames.first).to_contain_text("Started streaming", timeout=PATIENCE)
            frames.first.get_by_title("Close").first.click()
            expect(frames).to_have_count(count)
    assert sorted(name.strip() for name in ran) == sorted(file.stem for file in FILES)
    assert hosts - {None} == {"localhost"} and page.evaluate("window.ran") is None


@pytest.fixture
def served_guide():
    command = [sys.executable, "-m", "rttp_graph.graph.guide", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stdout if line.startswith(":play")).strip()
        finally:
            process.terminate()


def test_the_guide_plays_from_another_port(chromium, server, served_guide):
    """As for a user's own server, whose default policy lets Browser fetch from other origins."""
    page = chromium.new_context(bypass_csp=True).new_page()
    page.route(lambda url: urlsplit(url).hostname != "localhost", lambda route: route.abort())
    log_in(page, server.address())
    page.locator("#monaco-main-editor").click()
    page.keyboard.insert_text(served_guide)
    page.keyboard.press("Control+Enter")
    played = page.get_by_test_id("frame").filter(has_text=served_guide)
    expect(played).to_contain_text("What is rising in my field?", timeout=PATIENCE)


def test_no_node_carries_bulk(graph, demo):
    _, rows = graph.query(
        "MATCH (n {domain: $demo}) WHERE NOT n:Paper RETURN properties(n) AS n", {"demo": demo}
    )
    assert max(len(str(value)) for row in rows for value in row["n"].values()) < 1000
