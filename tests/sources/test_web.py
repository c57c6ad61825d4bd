"""Retries, pacing and keys, over HTTP; and `rttp doctor`'s checks."""

import logging
import traceback
from email.utils import formatdate

import pytest

from rttp_graph.errors import InputError, TransientError
from rttp_graph.sources.citations.openalex import OpenAlex
from rttp_graph.sources.citations.refresh import open_source
from rttp_graph.sources.doctor import check_services
from rttp_graph.sources.errors import BudgetSpentError, RefusedError
from tests.sources.fake_data import small_field
from tests.sources.fake_services import CUT, DROP, STALL, Reply

SECRET = "k3y-that-must-not-leak"


def too_many(message, **headers):
    return Reply({"error": "Rate limit exceeded", "message": message}, 429, headers)


@pytest.fixture
def project(start):
    return start(small_field([2020], size=3), years=(2020, 2020), retries=3)


def ping(project, source="openalex"):
    with open_source(source, project.config.services) as client:
        client.ping()


@pytest.mark.parametrize("source", ["openalex", "semanticscholar"])
@pytest.mark.parametrize(
    "fault", [429, 500, 503, 504, DROP, CUT, Reply("<html>Proxy error</html>")], ids=repr
)
def test_transient_faults_back_off_then_give_up(project, clock, source, fault):
    fake = getattr(project.fake, source)
    fake.script(fault, fault)
    ping(project, source)
    assert (len(fake.log), clock.slept) == (3, [2, 4])
    fake.script(*[fault] * 4)
    with pytest.raises(TransientError):
        ping(project, source)
    assert len(fake.log) == 7


def test_a_silent_service_times_out(project):
    project.configure(timeout=0.05)
    project.fake.openalex.script(STALL)
    with pytest.raises(TransientError, match="Timeout"):
        ping(project)


@pytest.mark.parametrize("form", ["seconds", "date", "nonsense"])
def test_retry_after_is_honoured(project, clock, form):
    header = {"seconds": 30, "date": formatdate(clock.now + 30, usegmt=True), "nonsense": "soon"}[form]
    project.fake.openalex.script(too_many("10 requests per second", **{"Retry-After": header}))
    ping(project)
    assert sum(clock.slept) == (2 if form == "nonsense" else 30)


def test_a_long_pause_binds_later_runs_too(project, clock):
    project.fake.openalex.script(Reply("", 429, {"Retry-After": 7200}))
    for _ in range(2):
        with pytest.raises(TransientError, match="120 minutes"):
            ping(project)
    assert len(project.fake.openalex.log) == 1
    clock.now += 7200
    ping(project)


@pytest.mark.parametrize(
    "reply, error",
    [
        (too_many("Insufficient budget", **{"Retry-After": 9}), BudgetSpentError),
        (too_many("Plan upgrade required"), RefusedError),
        (Reply({"error": "Pagination error."}, 400), RefusedError),
    ],
)
def test_lasting_refusals_are_not_retried(project, clock, reply, error):
    project.fake.openalex.script(reply)
    with pytest.raises(error) as raised:
        ping(project)
    assert (raised.type, len(project.fake.openalex.log), clock.slept) == (error, 1, [])


def test_clients_of_one_host_share_its_pace(project, clock):
    for _ in range(3):
        with OpenAlex(project.fake.openalex.url, project.config.services) as client:
            client.interval = 10
            client.ping()
    assert clock.slept == [10, 10]


def test_a_key_goes_only_in_its_header(project, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("OPENALEX_API_KEY", f"{SECRET}\n")
    project.harvest_all()
    with pytest.raises(RefusedError, match="Check OPENALEX_API_KEY") as raised:  # the reply repeats the key
        project.refresh()
    shown = ["".join(traceback.format_exception(raised.value)), check_services(project.config)]
    project.fake.openalex.key = SECRET
    shown += [project.refresh(), project.config, caplog.text, project.stored_bytes()]
    shown += [request.line for request in project.fake.openalex.log]
    assert SECRET not in repr([*shown, project.fake.site.log, project.fake.sparql.log])
    assert project.fake.openalex.log[-1].headers["authorization"] == f"Bearer {SECRET}"


@pytest.mark.parametrize(
    "source, variable", [("openalex", "OPENALEX"), ("semanticscholar", "SEMANTIC_SCHOLAR")]
)
def test_a_key_does_not_follow_a_redirect(project, monkeypatch, source, variable):
    monkeypatch.setenv(f"{variable}_API_KEY", SECRET)
    project.fake.site.script(404)
    getattr(project.fake, source).script(Reply("", 307, {"Location": project.fake.site.url}))
    with pytest.raises(RefusedError):
        ping(project, source)
    assert SECRET in repr(getattr(project.fake, source).log) and SECRET not in repr(project.fake.site.log)


def test_a_key_that_cannot_be_sent_safely_is_refused_unseen(project, monkeypatch):
    for key, url in [(f"{SECRET}\nX: y", project.fake.openalex.url), (SECRET, "http://mirror.invalid")]:
        monkeypatch.setenv("OPENALEX_API_KEY", key)
        with pytest.raises(InputError, match="OPENALEX_API_KEY") as raised:
            OpenAlex(url, project.config.services)  # makes no request
        assert SECRET not in str(raised.value)


def test_the_doctor_asks_each_service_in_use_once(project):
    project.fake.openalex.script(503)
    site, sparql, openalex = check_services(project.config)
    assert (site.ok, sparql.ok, openalex.ok) == (True, True, False)
    assert "bot check" in site.detail and "503" in openalex.detail
    assert [len(fake.log) for fake in project.fake.all] == [2, 2, 1, 0]
    project.configure(venues="[]", more='paths = ["x.csv"]\ncitations = "semanticscholar"')
    assert [check[:2] for check in check_services(project.config)] == [("Semantic Scholar", True)]
