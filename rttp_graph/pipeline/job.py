"""The whole job in one process."""

from pathlib import Path
from typing import NamedTuple

from rttp_graph.corpus import Corpus
from rttp_graph.graph.connection import Graph
from rttp_graph.pipeline.request import Request
from rttp_graph.pipeline.run import open_run
from rttp_graph.pipeline.stages import STAGES, accept_input
from rttp_graph.progress import timed


class Outcome(NamedTuple):
    changed: bool
    """False if the graph already held the results"""
    stamp: str


def run_job(graph: Graph, domain: str, corpus: Corpus, request: Request, storage: str | Path) -> Outcome:
    """From a corpus to published forecasts."""
    with open_run(graph, domain, storage) as run:
        if changed := accept_input(run, corpus, request):
            for name, stage in STAGES.items():
                with timed(name):
                    stage(run)
        return Outcome(changed, run.state()["inputStamp"])
