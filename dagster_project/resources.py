"""What every step needs: the project's configuration, and the domain's place in Neo4j and storage."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from rttp_graph.config import Config, load_config
from rttp_graph.errors import RttpError, TransientError
from rttp_graph.graph.connection import Graph
from rttp_graph.pipeline.run import Run, open_run


class Project(dg.ConfigurableResource):
    """Neo4j's address and all secrets come from each worker's environment, so Dagster never stores them."""

    config_file: str | None = None
    """By default $RTTP_CONFIG, or rttp.toml in the working folder"""
    retries: int = 3
    retry_seconds: int = 60

    def config(self) -> Config:
        return load_config(self.config_file)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Retry only what a retry can fix, and show the remedy in place of a traceback."""
        try:
            yield
        except TransientError as error:
            raise dg.RetryRequested(self.retries, self.retry_seconds) from error
        except RttpError as error:
            raise dg.Failure(str(error), allow_retries=False) from None

    @contextmanager
    def open(self, domain: str) -> Iterator[Run]:
        with self.explained(), Graph() as graph, open_run(graph, domain, self.config().storage) as run:
            yield run
