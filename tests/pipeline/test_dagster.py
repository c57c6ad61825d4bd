"""The assets, checks, schedule and sensors, on a real server and loopback services."""

import os
import subprocess
import sys
import time
from datetime import UTC, datetime

import dagster as dg
import pytest

from dagster_project.definitions import build_definitions
from dagster_project.partitions import domain_of, edition_partitions, partition_key
from dagster_project.resources import Project
from rttp_graph.config import load_config
from rttp_graph.sources import web
from tests.commands import rttp
from tests.pipeline.small import QUICK, contents, last_transaction, results, save, small_tables
from tests.sources.fake_services import Reply, small_domain

ASSETS = ["venues", "sessions", "papers", "citations", "topics", "popularity", "forecasts"]


def local_project(folder, *names):
    settings = 'settings = { topics = 6, model = "ewma" }'
    (folder / "rttp.toml").write_text(
        "".join(f'[domains."{n}"]\npaths = ["in"]\n{settings}\n' for n in names)
    )
    return definitions(folder)


def definitions(folder):
    return build_definitions(Project(config_file=str(folder / "rttp.toml"), retry_seconds=0))


def refresh(defs, domain, **corpus_config):
    return defs.resolve_job_def("refresh").execute_in_process(
        {"ops": {"corpus": {"config": corpus_config}}},
        partition_key=partition_key(domain),
        raise_on_error=False,
    )


def metadata(result):
    events = (event.materialization for event in result.get_asset_materialization_events())
    return {made.asset_key.path[0]: {k: v.value for k, v in made.metadata.items()} for made in events}


def failed_checks(result):
    return {check.check_name for check in result.get_asset_check_evaluations() if not check.passed}


@pytest.fixture
def services(graph, tmp_path, monkeypatch, domain):
    monkeypatch.setattr(web, "sleep", lambda _: None)
    with small_domain(tmp_path, [domain], range(2018, 2024)) as fake:
        yield fake


def test_definitions_load_with_no_server_or_network(tmp_path):
    script = (
        "import socket, sys, dagster; socket.socket.connect = None\n"
        "from dagster_project.definitions import defs\n"
        "dagster.Definitions.validate_loadable(defs); assert 'torch' not in sys.modules\n"
        "print(*(key.path[0] for key in defs.resolve_all_asset_keys()))"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"RTTP_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert set(loaded.stdout.split()) >= set(ASSETS), loaded.stderr
    assert not (tmp_path / "neo4j").exists()


def test_dagster_makes_the_same_graph_as_the_cli_and_repeats_without_writing(graph, domain, tmp_path):
    papers, links = small_tables()
    papers.loc[papers.citations.idxmax(), "title"] = "![x](http://example.org) | <b>"
    rttp("run", save(tmp_path / "in", papers, links), "--domain", domain, *QUICK)
    name = "a|b, [c]... 100%"
    defs = local_project(tmp_path, name)
    first = refresh(defs, name)
    assert first.success
    assert contents(graph, name) == contents(graph, domain)
    before, again = last_transaction(graph), refresh(defs, name)
    assert last_transaction(graph) == before
    for shown in (metadata(first), metadata(again)):
        assert [shown[asset]["dagster/row_count"] for asset in ("papers", "topics")] == [len(papers), 6]
        assert all(3 <= len(shown[asset]["top_ten"].splitlines()) <= 12 for asset in ASSETS)
        assert r"\!\[x\]\(http\:\/\/example\.org\) \| \<b\>" in shown["papers"]["top_ten"]
    assert domain_of(partition_key(name)) == name


@pytest.mark.parametrize("check", ["no_edition_shrank", "citation_coverage"])
def test_a_degraded_input_is_blocked_until_accepted(graph, domain, tmp_path, check):
    papers = small_tables()[0]
    save(tmp_path / "in", papers)
    defs = local_project(tmp_path, domain)
    assert refresh(defs, domain).success
    before, hit = contents(graph, domain, state=True), (papers.year == 2026) & (papers.index % 2 == 0)
    shrank = check == "no_edition_shrank"
    save(tmp_path / "in", papers[~hit] if shrank else papers.assign(citations=papers.citations.mask(hit)))
    blocked = refresh(defs, domain)
    assert (blocked.success, failed_checks(blocked)) == (False, {check})
    assert contents(graph, domain, state=True) == before
    accepted = refresh(defs, domain, replace=True)
    assert accepted.success
    assert ("years_are_continuous" in failed_checks(accepted)) == shrank


def test_links_that_all_dangle_block_the_run(graph, domain, tmp_path):
    papers, links = small_tables()
    save(tmp_path / "in", papers, links.assign(cited_doi=links.cited_doi + "x"))
    blocked = refresh(local_project(tmp_path, domain), domain)
    assert (blocked.success, failed_checks(blocked)) == (False, {"no_dangling_links"})
    assert not results(graph, domain)["Topic"]


def test_a_stage_refuses_to_run_before_its_upstream(graph, domain, tmp_path):
    job = local_project(tmp_path, domain).resolve_job_def("refresh")
    with pytest.raises(dg.Failure, match="stages before forecasts"):
        job.execute_in_process(partition_key=domain, asset_selection=[dg.AssetKey("forecasts")])


def test_venues_to_forecasts_with_a_retry_and_then_a_saved_page(
    graph, domain, services, tmp_path, monkeypatch
):
    services.openalex.script(Reply(503, "busy"))
    defs = definitions(tmp_path)
    result = refresh(defs, domain)
    assert result.success
    assert any(event.is_step_up_for_retry for event in result.all_events)
    held, asked = contents(graph, domain), services.requests
    assert held["Forecast"]
    assert not held["Session"]
    monkeypatch.chdir(tmp_path)
    assert "Nothing has changed" in rttp("run", "--domain", domain).err
    assert services.requests == asked
    assert "ALPHA 2020" in rttp("status").out

    def sensed():
        context = dg.build_sensor_context(resources=defs.resources)
        return [request.run_key for request in defs.resolve_sensor_def("saved_page_sensor")(context)]

    assert sensed() == []
    folder = load_config().domain(domain).pages_folder
    services.save_page("conf/alpha/alpha2020", folder)
    (first,) = sensed()
    assert sensed() == [first]
    assert refresh(defs, domain).success
    upgraded = contents(graph, domain)
    assert upgraded["Session"]
    assert len(upgraded["Paper"]) == len(held["Paper"])
    assert "ALPHA 2020" not in rttp("status").out
    services.save_page("conf/alpha/alpha2021", folder)
    assert sensed() != [first]


def test_a_backfill_fetches_one_year(domain, services, tmp_path):
    defs = definitions(tmp_path)
    result = dg.materialize(
        [defs.resolve_assets_def("editions")],
        partition_key=dg.MultiPartitionKey({"domain": domain, "year": "2020"}),
    )
    assert metadata(result)["editions"]["used"] == ["conf/alpha/alpha2020", "conf/beta/beta2020"]
    assert [path.name for path in tmp_path.glob("storage/*/editions/*")] == ["2020.parquet"]


def test_the_schedule_works_across_new_year(tmp_path):
    (tmp_path / "rttp.toml").write_text('[domains.a]\nvenues = ["ICDE"]\n[domains.b]\npaths = ["in"]\n')
    config, defs = load_config(tmp_path / "rttp.toml"), definitions(tmp_path)
    eve, new_year = datetime(2026, 12, 31, 23, 59, tzinfo=UTC), datetime(2027, 1, 1, tzinfo=UTC)
    years = edition_partitions(config).get_partitions_def_for_dimension("year")
    assert [years.get_partition_keys(moment)[-1] for moment in (eve, new_year)] == ["2026", "2027"]
    assert config.domain("a").years(new_year.date())[-1] == 2026
    schedule = defs.resolve_schedule_def("yearly_refresh")
    context = dg.build_schedule_context(
        scheduled_execution_time=new_year, repository_def=defs.get_repository_def()
    )
    assert schedule.cron_schedule == "0 0 1 1 *"
    assert [request.partition_key for request in schedule.evaluate_tick(context).run_requests] == ["a", "b"]


def test_two_domains_on_two_celery_workers_match_a_local_run(graph, domain, tmp_path):
    names = [domain + "1", domain + "2"]
    rttp("run", save(tmp_path / "in", *small_tables()), "--domain", domain, *QUICK)
    local_project(tmp_path, *names)
    shared = os.environ | {
        "DAGSTER_HOME": str(tmp_path),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "NEO4J_URI": graph.address.uri,
        "NEO4J_PASSWORD": graph.address.password,
        "RTTP_STORAGE": (tmp_path / "storage").as_uri(),
        "RTTP_CELERY_BROKER": f"sqla+sqlite:///{tmp_path}/broker.db",
        "RTTP_CELERY_BACKEND": f"db+sqlite:///{tmp_path}/results.db",
    }
    (tmp_path / "dagster.yaml").write_text("telemetry: {enabled: false}")
    dg.DagsterInstance.from_config(str(tmp_path)).dispose()  # creates its tables before anyone races to

    def start(log, *arguments):
        with (tmp_path / log).open("w") as file:
            return subprocess.Popen(
                [sys.executable, "-m", *arguments], cwd=tmp_path, env=shared, stdout=file, stderr=file
            )

    workers = []
    try:
        for number in "12":
            options = ["-Q", "dagster", "--pool", "solo", "-l", "INFO", "-n", f"worker{number}"]
            workers.append(
                start(f"worker{number}.log", "celery", "-A", "dagster_project.worker", "worker", *options)
            )
            while "ready." not in (tmp_path / f"worker{number}.log").read_text():
                assert workers[-1].poll() is None
                time.sleep(0.2)
        job = ["dagster", "job", "execute", "-m", "dagster_project.definitions", "-j", "refresh"]
        runs = [start(f"{name}.log", *job, "--tags", f'{{"dagster/partition": "{name}"}}') for name in names]
        assert [run.wait(timeout=400) for run in runs] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
    assert all("succeeded" in (tmp_path / f"worker{number}.log").read_text() for number in "12")
    assert contents(graph, names[0]) == contents(graph, names[1]) == contents(graph, domain)
