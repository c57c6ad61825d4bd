"""Whatever breaks, the last results stay whole, and the next run ends as an undisturbed one would."""

import resource
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch

import pytest

import rttp_graph
from rttp_graph.errors import TransientError
from rttp_graph.graph.claim import claim
from rttp_graph.graph.connection import Graph, Transaction
from rttp_graph.graph.local.server import LocalServer
from rttp_graph.graph.model import id_prefix
from rttp_graph.graph.published import read_published
from rttp_graph.pipeline.job import run_job
from rttp_graph.pipeline.request import Request
from rttp_graph.settings import Settings
from rttp_graph.sources.tables import read_corpus
from rttp_graph.storage import domain_folder
from tests.commands import RTTP, rttp
from tests.pipeline.small import QUICK, contents, results, save, small_tables

DIES_AT_STATEMENT = """
import os, sys
from rttp_graph.cli import main
from rttp_graph.graph import connection
fatal, statement = sys.argv.pop(1), connection.statement
connection.statement = lambda *asked: os.kill(os.getpid(), 9) if fatal in str(asked) else statement(*asked)
main()
"""


@pytest.fixture(scope="module")
def refresh(graph, tmp_path_factory):
    """An old and a new input, and what an undisturbed refresh makes of them."""
    folder = tmp_path_factory.mktemp("refresh")
    papers, links = small_tables(2026)
    old = save(folder / "old", *small_tables(2025))
    new = save(folder / "new", papers.assign(citations=papers.citations + papers.index % 3)[4:], links)
    rttp("run", old, "--domain", "undisturbed", *QUICK)
    old_results = results(graph, "undisturbed")
    rttp("run", new, "--domain", "undisturbed", *QUICK)
    return SimpleNamespace(old=old, new=new, old_results=old_results, expected=contents(graph, "undisturbed"))


def run_on(graph, domain, folder, storage):
    request = Request(settings=Settings(model="ewma", topics=6))
    return run_job(graph, domain, read_corpus([folder]), request, storage)


def in_mid_publication(fault):
    def write(self, name, *arguments, **parameters):
        if name == "compute/score_forecasts":
            fault()
        return self.read(name, *arguments, **parameters)

    return patch.object(Transaction, "write", write)


def test_a_run_killed_at_any_stage(graph, domain, refresh):
    rttp("run", refresh.old, "--domain", domain, *QUICK)
    arguments = ["run", str(refresh.new), "--domain", domain, *QUICK]
    points = [
        "HELD",
        "compute/idf",
        "PRESENTED_IN",
        "CITES",
        "shared_weights",
        "popularity",
        "score_forecasts",
    ]
    for point in points:
        killed = subprocess.run(
            [sys.executable, "-c", DIES_AT_STATEMENT, point, *arguments], capture_output=True
        )
        assert killed.returncode == -signal.SIGKILL, point
        assert results(graph, domain) == refresh.old_results, point
    assert read_published(graph, domain).state["dataThrough"] == 2025
    rttp(*arguments)
    assert contents(graph, domain) == refresh.expected


def test_a_first_run_that_dies_shows_no_topics_and_its_drafts_are_replaced(graph, domain, refresh, tmp_path):
    with in_mid_publication(sys.exit), pytest.raises(SystemExit):
        rttp_graph.run(refresh.old, domain=domain, model="ewma", topics=9)
    held = contents(graph, domain)
    assert (len(held["DraftTopic"]), held["Topic"]) == (9, [])
    for folder in (refresh.old, refresh.new):
        run_on(graph, domain, folder, tmp_path)
    assert contents(graph, domain) == refresh.expected


def test_neo4j_killed_in_mid_write_or_out_of_disk(refresh, tmp_path, monkeypatch):
    monkeypatch.setenv("RTTP_HOME", str(tmp_path))
    server = LocalServer()

    faults = {
        "cannot be reached": lambda: server.process().kill(),
        "Make room": lambda: server.process().rlimit(resource.RLIMIT_FSIZE, (1, 1)),
    }
    try:
        with Graph() as graph:
            run_on(graph, "d", refresh.old, tmp_path)
        for message, fault in faults.items():
            with Graph() as graph, in_mid_publication(fault), pytest.raises(TransientError, match=message):
                run_on(graph, "d", refresh.new, tmp_path)
            with Graph() as graph:
                assert results(graph, "d") == refresh.old_results
        with Graph() as graph:
            run_on(graph, "d", refresh.new, tmp_path)
            assert contents(graph, "d") == refresh.expected
    finally:
        server.stop()


def test_storage_out_of_disk(graph, domain, refresh):
    rttp("run", refresh.old, "--domain", domain, *QUICK)
    arguments = ["run", str(refresh.new), "--domain", domain, *QUICK]
    full = subprocess.run(
        ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", *RTTP, *arguments], capture_output=True, text=True
    )
    assert "free disk space" in full.stderr.splitlines()[-1]
    assert "Traceback" not in full.stderr
    assert results(graph, domain) == refresh.old_results
    rttp(*arguments)
    assert contents(graph, domain) == refresh.expected


def test_damaged_storage_is_named_and_the_next_run_repairs_it(domain, refresh, home):
    arguments = ["run", refresh.old, "--domain", domain, *QUICK]
    backtest = ["backtest", "--domain", domain, "--models", "mey", "--origins", 1]
    rttp(*arguments)
    (domain_folder(home / "storage", domain) / "stages/corpus/papers.parquet").write_bytes(b"PAR1")
    assert "Run the whole job again" in rttp(*backtest, fails=True).err
    rttp(*arguments)
    assert "mey" in rttp(*backtest).out


class Cable:
    """Relays connections to the test's server until it is cut."""

    def __init__(self, uri):
        self.listener, self.ends = socket.create_server(("127.0.0.1", 0)), []
        self.uri = f"bolt://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, args=[int(uri.rpartition(":")[2])], daemon=True).start()

    def _accept(self, port):
        with suppress(OSError):
            while True:
                pair = [self.listener.accept()[0], socket.create_connection(("127.0.0.1", port))]
                self.ends += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    def cut(self):
        for end in self.ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


def test_a_dropped_connection(graph, domain, refresh, tmp_path):
    run_on(graph, domain, refresh.old, tmp_path)
    cable = Cable(graph.address.uri)
    with cable.listener, Graph(replace(graph.address, uri=cable.uri)) as distant:
        with in_mid_publication(cable.cut), pytest.raises(TransientError):
            run_on(distant, domain, refresh.new, tmp_path)
        # A writer that lost its claim must stop, even though it could connect again.
        with claim(distant, domain), pytest.raises(TransientError, match="broke"):
            cable.cut()
            distant.write("load/update_domain", prefix=id_prefix(domain), domain=domain, properties={})
    assert results(graph, domain) == refresh.old_results
    run_on(graph, domain, refresh.new, tmp_path)
    assert contents(graph, domain) == refresh.expected


def test_a_reader_sees_the_old_results_or_the_new(graph, domain, refresh, tmp_path):
    run_on(graph, domain, refresh.old, tmp_path)
    old, seen = read_published(graph, domain).topics, []
    with Graph(graph.address) as writer, ThreadPoolExecutor() as pool:
        running = pool.submit(run_on, writer, domain, refresh.new, tmp_path)
        while not running.done():
            seen.append(read_published(graph, domain).topics)
        running.result()
    new = read_published(graph, domain).topics
    assert old != new
    assert len(seen) > 3
    assert all(topics in (old, new) for topics in seen)


def test_a_second_run_waits_and_says_for_whom_while_another_domain_proceeds(graph, domain, refresh, tmp_path):
    command = [*RTTP, "run", str(refresh.old), "--domain", domain, *QUICK]
    with Graph(graph.address) as holder, claim(holder, domain):
        second = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        assert any(line.startswith("Waiting for process") for line in second.stderr)
        run_on(graph, domain + "2", refresh.old, tmp_path)
        time.sleep(0.5)
        assert second.poll() is None
        assert contents(graph, domain)["Venue"] == []
    second.communicate(timeout=120)
    assert results(graph, domain) == results(graph, domain + "2") == refresh.old_results


def test_two_domains_that_share_a_venue_run_together(graph, domain, refresh, tmp_path):
    def run(name):
        with Graph(graph.address) as own:
            run_on(own, name, refresh.old, tmp_path)
        return results(graph, name)

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(run, [domain, domain + "2"])) == [refresh.old_results] * 2


def test_backup_drop_and_restore_round_trip(graph, domain, refresh, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corrections, saved = tmp_path / "corrections.toml", tmp_path / "saved.zip"
    corrections.write_text(text := f'[{domain}]\nrename = {{ 1 = "Mine" }}\n')
    rttp("run", refresh.old, "--domain", domain, *QUICK)
    rttp("run", refresh.new, "--domain", domain, *QUICK, "--topics", 4)
    before = contents(graph, domain, state=True)
    assert before["FormerTopic"]
    rttp("backup", "--domain", domain, "--out", saved)
    assert "--replace" in rttp("restore", saved, fails=True).err
    (tmp_path / "cut.zip").write_bytes(saved.read_bytes()[:-200])
    assert "damaged" in rttp("restore", tmp_path / "cut.zip", "--replace", fails=True).err
    declined = subprocess.run([*RTTP, "drop", "--domain", domain], input=b"n\n", capture_output=True)
    assert declined.returncode
    assert contents(graph, domain, state=True) == before
    rttp("drop", "--domain", domain, "--yes")
    corrections.unlink()
    assert not any(contents(graph, domain, state=True).values())
    rttp("restore", saved)
    assert contents(graph, domain, state=True) == before
    assert corrections.read_text() == text
    assert "Nothing has changed" in rttp("run", refresh.new, "--domain", domain, *QUICK, "--topics", 4).err
