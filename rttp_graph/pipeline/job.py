"""The whole job in one process, and what a project folder asks of it."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rttp_graph.config import Config
from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.graph.connection import Graph
from rttp_graph.pipeline.run import Request, open_run
from rttp_graph.pipeline.stages import STAGES, accept_input
from rttp_graph.progress import timed
from rttp_graph.settings import Settings
from rttp_graph.sources.demo_topics import TOPICS
from rttp_graph.topics.corrections import read_corrections

DEMO_DOMAIN = "demo"
CORRECTIONS_FILE = "corrections.toml"


def run_job(graph: Graph, domain: str, corpus: Corpus, request: Request, storage: str | Path) -> bool:
    """From a corpus to published forecasts. False if the graph already held them."""
    with open_run(graph, domain, storage) as run:
        if not accept_input(run, corpus, request):
            return False
        for name, stage in STAGES.items():
            with timed(name):
                stage(run)
    return True


def project_request(
    config: Config,
    domain: str,
    corpus: Corpus,
    *,
    replace: bool = False,
    realign: bool = False,
    **chosen: Any,
) -> Request:
    """The project's settings and corrections for a domain; settings in `chosen` win unless they are None."""
    defaults = Settings(topics=len(TOPICS)) if corpus.synthetic else Settings()
    settings = config.domains[domain].settings if domain in config.domains else defaults
    return Request(
        settings=override(settings, **chosen),
        corrections=read_corrections(config.folder / CORRECTIONS_FILE, domain),
        replace=replace,
        realign=realign,
    )


def override(settings: Settings, **chosen: Any) -> Settings:
    try:
        return Settings(
            **settings.model_dump() | {name: value for name, value in chosen.items() if value is not None}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]} cannot be {fault['input']!r}: {fault['msg']}.") from None
