"""The private server is safe by default, and gets over its own mishaps."""

import hashlib
import json
import socket
import stat

import cjdk
import psutil
import pytest

from rttp_graph.errors import RttpError, TransientError
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.local import programs
from rttp_graph.graph.local.server import LocalServer
from tests.commands import cypher, rttp


def test_it_listens_on_loopback_only(server):
    listening = [c.laddr.ip for c in server.process().net_connections() if c.status == psutil.CONN_LISTEN]
    assert len(listening) == 2
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}


def test_the_password_is_private(server):
    password = server.address().password
    assert len(password) >= 32
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(server.folder.stat().st_mode) == 0o700
    shown = [*server.process().cmdline(), repr(server.address()), rttp("status").out, rttp("up").out]
    assert not any(password in text for text in shown)
    files = [path for path in server.folder.glob("*") if path.is_file() and path != server.password_file]
    assert not any(password.encode() in path.read_bytes() for path in files)


def test_it_cannot_read_the_users_files_and_reports_no_usage(graph, tmp_path):
    (tmp_path / "private.csv").write_text("secret")
    outcome = rttp(
        "query", f"LOAD CSV FROM '{(tmp_path / 'private.csv').as_uri()}' AS row RETURN row", fails=True
    )
    assert "secret" not in outcome.out + outcome.err
    assert cypher(graph, "SHOW SETTING 'dbms.usage_report.enabled' YIELD value") == [{"value": "false"}]


def test_a_second_home_runs_beside_the_first_and_survives_a_kill_and_a_taken_port(
    graph, tmp_path, monkeypatch
):
    monkeypatch.setenv("RTTP_HOME", str(tmp_path / "a home"))
    other = LocalServer()
    assert "not running" in rttp("status").out
    try:
        assert "is running" in rttp("up").out
        with Graph() as second:
            cypher(second, "CREATE (:OnlyHere)")
        assert cypher(graph, "MATCH (n:OnlyHere) RETURN n") == []
        process = other.process()
        process.kill()
        process.wait()
        bolt, _ = json.loads((other.folder / "ports.json").read_text())
        with socket.create_server(("127.0.0.1", bolt)), Graph() as again:
            assert cypher(again, "MATCH (n:OnlyHere) RETURN count(n) AS n") == [{"n": 1}]
    finally:
        assert "stopped" in rttp("down").out
    assert other.process() is None
    assert cypher(graph, "RETURN 1 AS up") == [{"up": 1}]


@pytest.fixture
def mirror(tmp_path, tmp_url, monkeypatch):
    """A repository on loopback with one pinned artifact."""
    (tmp_path / "a.jar").write_bytes(b"a whole jar")
    (tmp_path / "pins").write_text(f"{hashlib.sha256(b'a whole jar').hexdigest()}  a.jar\n")
    monkeypatch.setenv("RTTP_MAVEN_MIRROR", tmp_url)
    monkeypatch.setenv("RTTP_CACHE", str(tmp_path / "cache"))
    return tmp_path


def test_a_half_finished_download_is_fetched_again_and_a_whole_one_is_not(mirror):
    (jar,) = programs.fetch_jars(mirror / "pins")
    jar.write_bytes(b"a who")
    programs.fetch_jars(mirror / "pins")
    (mirror / "a.jar").unlink()
    assert programs.fetch_jars(mirror / "pins")[0].read_bytes() == b"a whole jar"


def test_a_download_that_differs_from_its_pin_or_fails_is_refused(mirror):
    (mirror / "a.jar").write_bytes(b"another jar")
    with pytest.raises(RttpError, match="pinned checksum"):
        programs.fetch_jars(mirror / "pins")
    assert not list((mirror / "cache").rglob("*.jar"))
    (mirror / "a.jar").unlink()
    with pytest.raises(TransientError, match=r"HTTP 404.*RTTP_MAVEN_MIRROR"):
        programs.fetch_jars(mirror / "pins")


def test_an_old_java_is_passed_over_and_a_failed_download_says_how_to_install_one(tmp_path, monkeypatch):
    (tmp_path / "java").write_text("#!/bin/sh\necho 'openjdk version \"1.8.0_392\"' >&2\n")
    (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr(cjdk, "java_home", lambda **_: tmp_path / "fetched")
    assert programs.find_java() == tmp_path / "fetched/bin/java"

    def unreachable(**_):
        raise cjdk.InstallError("no network")

    monkeypatch.setattr(cjdk, "java_home", unreachable)
    with pytest.raises(RttpError, match=r"Java 17 or later.*apt install"):
        programs.find_java()
