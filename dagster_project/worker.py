"""A Celery worker for the steps: `celery -A dagster_project.worker worker -Q dagster`."""

import os

from dagster_celery.app import app

app.conf.update(
    broker_url=os.environ["RTTP_CELERY_BROKER"],
    result_backend=os.environ["RTTP_CELERY_BACKEND"],
    worker_prefetch_multiplier=1,  # steps are long: leave waiting ones to idle workers
)
