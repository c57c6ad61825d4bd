"""Refuse an input that would erase much of what a domain holds."""

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.graph.connection import Row
from rttp_graph.graph.reader import Reader
from rttp_graph.keys import is_in

LARGE_PART = 0.25
FEW = 2  # removing this many is never a large part, however small the domain
REMEDY = "The input is the domain's whole corpus: add what is missing, or give --replace if you mean it."


def corpus_size(corpus: Corpus) -> Row:
    papers = corpus.papers
    return {
        "papers": len(papers),
        "papersCounted": int(papers.citations.count()),
        "papersInSessions": int((papers.session != "").sum()),
        "links": len(corpus.links),
    }


def refuse_large_loss(reader: Reader, state: Row, corpus: Corpus) -> None:
    if corpus.papers.empty:
        raise InputError(f"The input holds no papers. {REMEDY}")
    held, size = reader.nodes("Paper").keys, corpus_size(corpus)
    losses = {"papers": (int((~is_in(held, corpus.papers.key)).sum()), len(held))}
    named = {
        "links": "citation links",
        "papersCounted": "citation counts",
        "papersInSessions": "papers' sessions",
    }
    for name, things in named.items():
        losses[things] = (state.get(name, 0) - size[name], state.get(name, 0))
    for things, (lost, total) in losses.items():
        if lost > max(FEW, LARGE_PART * total):
            raise InputError(
                f"This would delete {lost:,} of {total:,} {things} in {reader.domain!r}. {REMEDY}"
            )
