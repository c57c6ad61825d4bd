"""The stages, one function each. The CLI runs them in one process; Dagster runs each as an asset.

Topics and popularity wait in storage, and the last stage publishes them with the forecasts in one
transaction. A run that dies earlier therefore leaves the last results whole. Stages import the method as they
need it, so that a refresh with nothing to do loads none of it.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.graph import aggregates, load
from rttp_graph.graph.connection import Row
from rttp_graph.graph.domains import census, holds_results_of, update_domain
from rttp_graph.graph.drafts import discard_drafts, draft_placements
from rttp_graph.graph.previous import alignment_columns, read_previous
from rttp_graph.graph.publish import publish, withdraw
from rttp_graph.pipeline.guards import corpus_size, refuse_large_loss
from rttp_graph.pipeline.request import Request
from rttp_graph.pipeline.run import Run, input_stamp
from rttp_graph.results import Results
from rttp_graph.topics.alignment import Alignment

Stage = Callable[[Run], bool]
STAGES: dict[str, Stage] = {}


@dataclass(frozen=True)
class Popularity:
    table: pd.DataFrame


def accept_input(run: Run, corpus: Corpus, request: Request) -> bool:
    """Make this the input that the stages work on. False if the published results already come from it."""
    state, stamp = run.state(), input_stamp(corpus, request)
    if not request.realign and holds_results_of(run.graph, state, stamp):
        run.keep("corpus", corpus, stamp)
        return False
    if not request.replace:
        refuse_large_loss(run.mirror, state, corpus)
    if len(corpus.papers):
        _check_settings(corpus, request)
    run.keep("corpus", corpus, stamp)
    progress = {
        "inputStamp": stamp,
        "stagesDone": 0,
        "complete": False,
        "publishing": None,
        "request": request.model_dump_json(),
    }
    update_domain(run.graph, run.domain, **progress, **corpus_size(corpus))
    return True


def _check_settings(corpus: Corpus, request: Request) -> None:
    """Before the graph is touched."""
    from rttp_graph.forecasting.models import published_name

    corpus.measure(request.settings.measure)
    published_name(request.settings)


def stage(name: str) -> Callable[[Callable[[Run, Row, Corpus, Request], None]], Stage]:
    """Register the next stage. It runs only after those before it, and says whether it had work to do."""
    position = len(STAGES)

    def register(work: Callable[[Run, Row, Corpus, Request], None]) -> Stage:
        @wraps(work)
        def checked(run: Run) -> bool:
            state = run.state()
            if state.get("complete"):
                return False
            if state.get("stagesDone", -1) < position:
                raise InputError(
                    f"The stages before {name} have not run on the current input of {run.domain!r}. "
                    "Run the whole job."
                )
            work(run, state, run.corpus(state), Request.model_validate_json(state["request"]))
            if position + 1 < len(STAGES):  # the last stage records itself as it publishes
                update_domain(run.graph, run.domain, stagesDone=position + 1)
            return True

        STAGES[name] = checked
        return checked

    return register


@stage("venues")
def load_venues(run: Run, state: Row, corpus: Corpus, request: Request) -> None:
    """Venue and Edition nodes."""
    load.write_venues(run.mirror, corpus)


@stage("sessions")
def load_sessions(run: Run, state: Row, corpus: Corpus, request: Request) -> None:
    """Session and Word nodes, with each word's IDF computed in Cypher."""
    from rttp_graph.topics.headings import describe_sessions

    load.write_sessions(run.mirror, corpus, describe_sessions(corpus, request.settings, request.corrections))


@stage("papers")
def load_papers(run: Run, state: Row, corpus: Corpus, request: Request) -> None:
    """Paper nodes with their citation counts, linked to editions and sessions."""
    load.write_papers(run.mirror, corpus)


@stage("citations")
def load_citations(run: Run, state: Row, corpus: Corpus, request: Request) -> None:
    """CITES relationships between the domain's papers."""
    load.write_citations(run.mirror, corpus)


@stage("topics")
def align_topics(run: Run, state: Row, corpus: Corpus, request: Request) -> None:
    """Sessions aligned into topics (TAS), and papers placed in them. Published with the forecasts."""
    from rttp_graph.topics.align import align

    if corpus.papers.empty:
        return
    aligned_with = _alignment_choices(state, request)
    alignment = align(
        corpus,
        request.settings,
        lexicon=aggregates.GraphLexicon(run.mirror),
        previous=read_previous(run.mirror, state),
        corrections=request.corrections,
        realign=request.realign or aligned_with != state.get("alignedWith", aligned_with),
    )
    run.keep("topics", alignment, state["inputStamp"])


@stage("popularity")
def sum_popularity(run: Run, state: Row, corpus: Corpus, request: Request) -> None:
    """Each topic's papers, citations and share by year, summed in Cypher. Published with the forecasts."""
    if corpus.papers.empty:
        return
    alignment = run.fetch("topics", Alignment, state["inputStamp"])
    table = aggregates.sum_popularity(run.mirror, alignment, corpus.measure(request.settings.measure))
    run.keep("popularity", Popularity(table), state["inputStamp"])


@stage("forecasts")
def forecast_topics(run: Run, state: Row, corpus: Corpus, request: Request) -> None:
    """The coming years (EPN), published with topics and popularity in one transaction."""
    from rttp_graph.forecasting.forecast import forecast

    results = None
    if len(corpus.papers):
        alignment = run.fetch("topics", Alignment, state["inputStamp"])
        popularity = run.fetch("popularity", Popularity, state["inputStamp"]).table
        results = Results(corpus, alignment, popularity, forecast(corpus, alignment, request.settings))
        placements = draft_placements(run.mirror, alignment)
    with run.graph.transaction() as transaction:
        mirror = run.mirror.within(transaction)
        if results is None:
            withdraw(mirror)
        else:
            publish(mirror, results, placements)
        outcome = _describe(results, state, request) if results else {"dataThrough": None}
        outcome |= {
            "revision": state.get("revision", 0) + 1,
            "census": json.dumps(census(transaction, run.domain) | {"drafts": 0}),
        }
        update_domain(run.graph, run.domain, publishing=True)  # our readers wait while the commit applies
        update_domain(transaction, run.domain, **outcome, stagesDone=len(STAGES), complete=True)
    update_domain(run.graph, run.domain, publishing=None)
    discard_drafts(run.graph, run.mirror.prefix)


def _alignment_choices(state: Row, request: Request) -> str:
    """The settings that define the topics. Leaving out their number keeps the one last asked for."""
    from rttp_graph.topics.embeddings import encoder_name

    settings = request.settings
    topics = settings.topics or json.loads(state.get("alignedWith", "{}")).get("topics")
    return json.dumps(
        {
            "method": settings.method,
            "encoder": encoder_name(settings),
            "seed": settings.seed,
            "topics": topics,
        }
    )


def _describe(results: Results, state: Row, request: Request) -> Row:
    corpus, alignment, outlook = results.corpus, results.alignment, results.outlook
    return {
        "dataThrough": outlook.data_through,
        "measure": outlook.measure,
        "synthetic": corpus.synthetic,
        "citationSource": corpus.citation_source or None,
        "countedOn": corpus.counted_on or None,
        "method": request.settings.method,
        "seed": request.settings.seed,
        "model": outlook.model,
        "modelSettings": json.dumps(outlook.model_settings),
        "notes": results.notes,
        "alignedWith": _alignment_choices(state, request),
        "alignmentColumns": alignment_columns(alignment),
        "nextTopicId": max(state.get("nextTopicId", 1), int(alignment.topics.id.max()) + 1),
    }
