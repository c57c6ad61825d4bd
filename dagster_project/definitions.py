"""The code location. It loads with no server, network or secret."""

import os

import dagster as dg

from dagster_project.assets import build_assets
from dagster_project.automation import JOB, saved_page_sensor, unfinished_citations_sensor, yearly_schedule
from dagster_project.resources import Project


def build_definitions(project: Project) -> dg.Definitions:
    config = project.config()
    assets = build_assets(config)
    by_domain = [asset for asset in assets if asset.key != dg.AssetKey("editions")]
    return dg.Definitions(
        assets=assets,
        jobs=[dg.define_asset_job(JOB, by_domain, description="From a domain's sources to its forecasts.")],
        schedules=[yearly_schedule(config)],
        sensors=[saved_page_sensor, unfinished_citations_sensor],
        resources={"project": project},
        executor=_executor(),
    )


def _executor() -> dg.ExecutorDefinition:
    """A domain's steps form a chain, so on one machine a process for each would only add start-up time."""
    if "RTTP_CELERY_BROKER" not in os.environ:
        return dg.in_process_executor
    from dagster_celery import celery_executor

    return celery_executor.configured(
        {"broker": {"env": "RTTP_CELERY_BROKER"}, "backend": {"env": "RTTP_CELERY_BACKEND"}}
    )


defs = build_definitions(Project())
