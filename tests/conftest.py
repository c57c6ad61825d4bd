"""Tests run in a home of their own, against a Neo4j that they start. They never see the user's."""

import os
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    kept = ("RTTP_CACHE", "RTTP_MAVEN_MIRROR")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "RTTP_", "DAGSTER_")) and name not in kept and "_TEST_" not in name:
                patch.delenv(name)
        patch.setenv("RTTP_HOME", str(folder))
        patch.chdir(tmp_path_factory.mktemp("project"))
        yield folder


@pytest.fixture(scope="session")
def server(home):
    from rttp_graph.graph.local.server import LocalServer

    local = LocalServer(home)
    try:
        local.start()
        yield local
    finally:
        local.stop()


@pytest.fixture(scope="session")
def graph(server):
    from rttp_graph.graph.connection import Graph

    with Graph(server.address()) as connected:
        yield connected


@pytest.fixture
def tmp_url(tmp_path):
    """The address at which `tmp_path` is served on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as web:
        Thread(target=web.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{web.server_port}"
        web.shutdown()


@pytest.fixture
def domain(request):
    """A domain name that no other test uses."""
    return re.sub(r"\W+", "-", request.node.name)[:150]


@pytest.fixture(scope="session")
def demo(graph):
    """The name of the demo domain, once it has been run. Tests must not change it."""
    from tests.commands import rttp

    rttp("demo")
    return "demo"
