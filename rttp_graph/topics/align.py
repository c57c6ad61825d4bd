"""From a corpus to its topics."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.settings import Settings
from rttp_graph.topics.alignment import Alignment, Lexicon, PreviousTopics
from rttp_graph.topics.corrections import Corrections
from rttp_graph.topics.default_method import align_by_default, measure_fit
from rttp_graph.topics.distances import near_topics
from rttp_graph.topics.draft import Draft, Fit
from rttp_graph.topics.headings import TOPICAL, describe_sessions, heading_matcher
from rttp_graph.topics.identity import keep_measure, lineage_table, title_sums, without_retitled
from rttp_graph.topics.labels import name_topics
from rttp_graph.topics.lexicon import MemoryLexicon
from rttp_graph.topics.overrides import Overrides, given_kinds, uncorrected, unmatched
from rttp_graph.topics.paper_method import align_as_published
from rttp_graph.topics.phrasebook import Phrasebook
from rttp_graph.topics.words import synonym_replacer, word_pattern

REPRESENTATIVES = 5


def align(
    corpus: Corpus,
    settings: Settings,
    *,
    lexicon: Lexicon | None = None,
    previous: PreviousTopics | None = None,
    corrections: Corrections | None = None,
    realign: bool = False,
) -> Alignment:
    """Find the corpus's topics and place its sessions and papers in them.

    With `previous`, topics keep their ids, labels and papers. With `realign` too, they are found afresh,
    and those that persist keep their ids.
    """
    if corpus.papers.empty:
        raise InputError("There are no papers to find topics in. Add some to the input.")
    corrections, notes = corrections or Corrections(), []
    if settings.method == "paper" and corrections != Corrections():
        corrections, notes = Corrections(), ["The paper's method runs as published, without the corrections."]
    notes += _unused_synonyms(corpus, corrections)
    sums = title_sums(corpus.papers.title)
    corpus = _with_synonyms(corpus, corrections)
    described = describe_sessions(corpus, settings, corrections)
    lexicon = MemoryLexicon(described) if lexicon is None else lexicon
    find_sessions = heading_matcher(corpus, described.title)
    published = previous
    previous = previous and uncorrected(without_retitled(previous, corpus.papers.key, sums))

    fit = None
    if settings.method == "paper":
        draft, fit = align_as_published(corpus, settings, lexicon, previous, realign)
    else:
        kinds, unmatched_kinds = given_kinds(corrections, find_sessions)
        notes += unmatched_kinds
        draft = align_by_default(corpus, settings, lexicon, described.title, kinds, previous, realign)

    kept: dict[int, str] = {}
    if previous:
        kept = {} if realign else dict(zip(previous.topics.id, previous.topics.label, strict=True))
        draft.founded |= {
            row.id: int(row.founded) for row in previous.topics.itertuples() if pd.notna(row.founded)
        }
    book = _phrasebook(corpus, described.title, draft)
    overrides = Overrides(draft, name_topics(book, kept), corrections)
    overrides.merge(set(published.topics.id.tolist()) if published else set())
    overrides.pin(find_sessions)
    if corrections.merge or corrections.pin:
        book = _phrasebook(corpus, described.title, draft)
    fit = fit or measure_fit(draft, corpus.sessions.key, lexicon)

    worded = corpus.sessions.heading if settings.method == "paper" else described.title
    central = _by_centrality(corpus, worded, draft, fit)
    topics = _topic_table(draft, overrides.labels(), book, central, overrides.records(corpus))
    sessions, papers = _placements(corpus, draft, fit, sums)
    if published and not realign:
        sessions = keep_measure(sessions, published.sessions, "distance")
        papers = keep_measure(papers, published.papers, "confidence", "placed_by", "title_sum")
    return Alignment(
        topics=topics,
        sessions=sessions,
        papers=papers,
        wording=_wording(book, central, topics),
        near=near_topics(draft.ids(), fit.topic_distances),
        lineage=lineage_table(draft.lineage),
        paper_vectors=draft.paper_vectors,
        session_vectors=draft.session_vectors,
        notes=list(dict.fromkeys(notes + draft.notes)),
    )


def _with_synonyms(corpus: Corpus, corrections: Corrections) -> Corpus:
    if not corrections.synonyms:
        return corpus
    rewrite, papers = synonym_replacer(corrections.synonyms), corpus.papers
    return replace(
        corpus, papers=papers.assign(title=papers.title.map(rewrite), abstract=papers.abstract.map(rewrite))
    )


def _unused_synonyms(corpus: Corpus, corrections: Corrections) -> list[str]:
    columns = [corpus.papers[column] for column in ("session", "title", "abstract")]
    return [
        unmatched("synonyms", phrase, "heading, title or abstract")
        for phrase in corrections.synonyms
        if not any(any(map(word_pattern([phrase]).search, column)) for column in columns)
    ]


def _placements(
    corpus: Corpus, draft: Draft, fit: Fit, sums: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    sessions = corpus.sessions[["key"]].assign(
        kind=pd.Series(draft.kinds, dtype=str),
        topic_id=_nullable(draft.session_topics),
        distance=fit.session_distances.round(4),
    )
    papers = corpus.papers[["key"]].assign(
        topic_id=_nullable(draft.paper_topics),
        placed_by=pd.Series(draft.placed_by, dtype=str),
        confidence=fit.confidence.round(2),
        title_sum=sums,
    )
    return sessions, papers


def _nullable(ids: np.ndarray) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(ids.astype(np.int64), ids == 0)


def _phrasebook(corpus: Corpus, titles: pd.Series, draft: Draft) -> Phrasebook:
    """A heading speaks for a paper only where the paper went to its session's topic."""
    agrees = np.append(draft.session_topics, 0)[draft.session_of] == draft.paper_topics
    headings = np.append(titles.where(draft.kinds == TOPICAL, "").to_numpy(object), "")
    papers = corpus.papers[["year", "title"]].assign(
        topic_id=draft.paper_topics, heading=headings[np.where(agrees, draft.session_of, -1)]
    )
    return Phrasebook(papers[draft.paper_topics > 0])


def _by_centrality(corpus: Corpus, titles: pd.Series, draft: Draft, fit: Fit) -> pd.DataFrame:
    """topic_id, year, title, folded: the placed sessions, the nearest to their topics first."""
    sessions = corpus.sessions[["year"]].assign(
        topic_id=draft.session_topics,
        title=titles,
        folded=titles.str.casefold(),
        distance=fit.session_distances,
    )
    return sessions[(sessions.topic_id > 0) & (sessions.title != "")].sort_values("distance", kind="stable")


def _topic_table(
    draft: Draft,
    names: dict[int, str],
    book: Phrasebook,
    central: pd.DataFrame,
    records: dict[int, str],
) -> pd.DataFrame:
    ids = draft.ids().tolist()
    titles = central.drop_duplicates(["topic_id", "folded"]).groupby("topic_id").title
    keywords = {topic: book.keywords(topic) for topic in ids}
    headings = {topic: _representatives(own.tolist(), keywords[topic]) for topic, own in titles}
    return pd.DataFrame(
        {
            "id": ids,
            "label": [names[topic] for topic in ids],
            "keywords": [keywords[topic] for topic in ids],
            "founded": pd.array([draft.founded.get(topic) for topic in ids], dtype="Int64"),
            "headings": [headings.get(topic, []) for topic in ids],
            "uncorrected": [records.get(topic) for topic in ids],
        }
    )


def _representatives(titles: list[str], keywords: list[str]) -> list[str]:
    """The most central titles; those that use a leading keyword come before puns and vague ones."""
    leading = [keyword.casefold().removesuffix("s") for keyword in keywords[:4]]
    by_keyword = sorted(titles, key=lambda title: not any(keyword in title.casefold() for keyword in leading))
    return by_keyword[:REPRESENTATIVES]


def _wording(book: Phrasebook, central: pd.DataFrame, topics: pd.DataFrame) -> pd.DataFrame:
    """That year's session titles; in a year without any, the phrases of its papers' titles."""
    titles: dict[tuple[int, int], list[str]] = {}
    distinct = central.drop_duplicates(["topic_id", "year", "folded"])
    for topic, year, title in zip(distinct.topic_id, distinct.year, distinct.title.tolist(), strict=True):
        titles.setdefault((topic, year), []).append(title)
    names = dict(zip(topics.id, topics.label, strict=True))
    wording = book.by_year(skip=titles.keys()) | {cell: "; ".join(own[:3]) for cell, own in titles.items()}
    rows = [(topic, year, text or names[topic]) for (topic, year), text in sorted(wording.items())]
    return pd.DataFrame(rows, columns=["topic_id", "year", "wording"])
