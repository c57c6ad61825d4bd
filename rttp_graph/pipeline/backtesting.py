"""Backtest a stored domain, with the input, settings and corrections of its last run."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

from rttp_graph.forecasting.backtest import Backtest, backtest, paper_protocol, parameter_study
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.domains import published_domain
from rttp_graph.pipeline.request import Request, override
from rttp_graph.pipeline.run import Run
from rttp_graph.settings import Measure
from rttp_graph.topics.align import align


def backtest_domain(
    graph: Graph,
    domain: str | None,
    storage: str | Path,
    *,
    models: list[str] | None = None,
    origins: int = 5,
    study: str | None = None,
    measure: Measure | None = None,
) -> Backtest:
    """`study` is None for rolling origins, "protocol", "eta" or "alpha"."""
    state = published_domain(graph, domain)
    corpus = Run(graph, state["domain"], storage).corpus(state)
    request = Request.model_validate_json(state["request"])
    settings = override(request.settings, measure=measure, topics=json.loads(state["alignedWith"])["topics"])
    # Renames, merges and pins name today's topics, which the past does not have.
    corrections = request.corrections.model_copy(update={"rename": {}, "merge": [], "pin": {}})
    aligner = partial(align, corrections=corrections)
    if study is None:
        found = backtest(corpus, settings, aligner, models=models, origins=origins)
    elif study == "protocol":
        found = paper_protocol(corpus, settings, aligner, models=models or ["all"])
    else:
        found = parameter_study(corpus, settings, aligner, study)
    counted = corpus.measure(settings.measure)
    table = found.table.assign(measure=counted, synthetic=corpus.synthetic)
    return replace(found, table=table, notes=[*corpus.remarks(counted), *found.notes])
