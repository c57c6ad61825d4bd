"""What starts a refresh: the calendar, a newly saved page, or a new day's request budget."""

import hashlib
from collections.abc import Iterator

import dagster as dg

from dagster_project.partitions import partition_key
from dagster_project.resources import Project
from rttp_graph.config import Config, DomainConfig
from rttp_graph.config.schema import utc_today
from rttp_graph.sources.harvest import citations_can_resume, saved_pages
from rttp_graph.storage import domain_folder

JOB = "refresh"


def _refresh(domain: str, reason: str) -> dg.RunRequest:
    """Dagster launches one run for a run key, however often it is requested."""
    key = partition_key(domain)
    return dg.RunRequest(run_key=f"{key}|{reason}", partition_key=key)


def yearly_schedule(config: Config) -> dg.ScheduleDefinition:
    @dg.schedule(
        job_name=JOB,
        cron_schedule=config.schedule,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def yearly_refresh(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest]:
        """Refresh every domain in rttp.toml."""
        return [_refresh(domain, context.scheduled_execution_time.isoformat()) for domain in config.domains]

    return yearly_refresh


@dg.sensor(job_name=JOB, minimum_interval_seconds=120, default_status=dg.DefaultSensorStatus.RUNNING)
def saved_page_sensor(project: Project) -> Iterator[dg.RunRequest]:
    """Refresh a domain when its folder of saved DBLP pages changes."""
    for name, domain in project.config().domains.items():
        if listing := _page_listing(domain):
            yield _refresh(name, hashlib.sha256(repr(listing).encode()).hexdigest()[:16])


def _page_listing(domain: DomainConfig) -> list[tuple[str, int, int]]:
    return [(page.name, page.stat().st_size, page.stat().st_mtime_ns) for page in saved_pages(domain)]


@dg.sensor(job_name=JOB, minimum_interval_seconds=3600, default_status=dg.DefaultSensorStatus.RUNNING)
def unfinished_citations_sensor(
    context: dg.SensorEvaluationContext, project: Project
) -> Iterator[dg.RunRequest]:
    """Resume, once a day, a refresh that stopped when the service's budget was spent."""
    if context.instance.get_runs(
        dg.RunsFilter(job_name=JOB, statuses=[dg.DagsterRunStatus.STARTED]), limit=1
    ):
        return
    config = project.config()
    for name, domain in config.domains.items():
        if citations_can_resume(domain, domain_folder(config.storage, name)):
            yield _refresh(name, utc_today().isoformat())
