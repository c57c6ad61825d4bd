"""The default alignment: topics from sessions, and a place in them for every research paper."""

import numpy as np
import pandas as pd

from rttp_graph.cores import fill
from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.keys import positions
from rttp_graph.settings import Settings
from rttp_graph.topics import clustering, space
from rttp_graph.topics.alignment import Lexicon, PreviousTopics
from rttp_graph.topics.distances import euclidean, shorten
from rttp_graph.topics.draft import Draft, Fit
from rttp_graph.topics.embeddings import encoder_name
from rttp_graph.topics.emerging import emerging_groups
from rttp_graph.topics.headings import CATCH_ALL, NOT_RESEARCH, TOPICAL
from rttp_graph.topics.identity import number_topics, previous_ids
from rttp_graph.topics.kinds import is_front_matter, kinds_by_wording, weigh_evidence
from rttp_graph.topics.vectors import centres, nearest, neighbours, spread

MOST_READ_FOR_NOVELTY = 150_000
SHARPNESS = 12.0
"""Of the softmax that turns cosines to the topics into a confidence"""


def align_by_default(
    corpus: Corpus,
    settings: Settings,
    lexicon: Lexicon,
    headings: pd.Series,
    given_kinds: dict[int, str],
    previous: PreviousTopics | None,
    realign: bool,
) -> Draft:
    """`headings` holds the sessions' clean titles, and `given_kinds` the user's word on them, by row."""
    encoder = encoder_name(settings)
    session_of = positions(corpus.papers.session_key, corpus.sessions.key)
    kinds = kinds_by_wording(corpus, headings)
    kinds[list(given_kinds)] = list(given_kinds.values())
    is_given = np.isin(np.arange(len(kinds)), list(given_kinds))
    is_research = np.append(kinds != NOT_RESEARCH, True)[session_of]
    is_research &= ~is_front_matter(corpus.papers.title) | np.append(is_given, False)[session_of]
    if not is_research.any():
        raise InputError(
            "This corpus has no research papers, only keynotes, tutorials or front matter. "
            "If that is wrong, give their headings another kind in corrections.toml."
        )
    papers, held_in = corpus.papers[is_research], session_of[is_research]
    titles = papers.title.tolist()

    named = headings.where(kinds == TOPICAL, "").tolist()
    texts, heading_vectors = space.text_vectors(titles, papers.abstract.tolist(), named, encoder)
    scattered, cohesive = weigh_evidence(kinds, texts, held_in)
    kinds[scattered & ~is_given] = CATCH_ALL
    kinds[np.bincount(held_in + 1, minlength=len(kinds) + 1)[1:] == 0] = NOT_RESEARCH
    informative = (kinds == TOPICAL) | (cohesive & ~is_given)
    context = space.Context(
        session_of=np.where(np.append(informative, False)[held_in], held_in, -1),
        headings=heading_vectors,
        links=space.link_matrix(papers.key, corpus.links),
    )
    vectors = space.paper_space(texts, titles, context)
    del texts

    draft = Draft(
        paper_topics=np.zeros(len(session_of), np.int64),
        session_topics=np.zeros(len(kinds), np.int64),
        session_of=session_of,
        kinds=kinds,
        placed_by=np.full(len(session_of), "", object),
        paper_vectors=np.zeros((len(session_of), vectors.shape[1]), np.float32),
        session_vectors=centres(vectors, held_in, len(kinds)),
    )
    draft.paper_vectors[is_research] = vectors
    topics = previous_ids(papers.key, previous.papers) if previous and not realign else np.zeros(0)
    if previous and topics.any():
        topics = _refresh(draft, topics, papers, vectors, context, encoder, previous.next_id)
        draft.session_topics = previous_ids(corpus.sessions.key, previous.sessions)
    else:
        count = settings.topics or clustering.topic_count(
            corpus, len(papers), (context.session_of >= 0).sum()
        )
        if count > len(papers):
            raise InputError(
                f"{len(papers)} research papers cannot make {count} topics. Ask for fewer topics."
            )
        groups = clustering.find_topics(vectors, context.session_of, corpus.sessions.key, count, lexicon)
        topics, draft.lineage = number_topics(groups, papers.key, previous)
    draft.paper_topics[is_research] = topics
    _place_sessions(draft)
    with_session = np.append(draft.session_topics, 0)[held_in] == topics
    is_linked = np.diff(context.links.indptr) > 0
    draft.placed_by[is_research] = np.array(["content", "citations", "session"], object)[
        np.where(with_session, 2, is_linked)
    ]
    if not informative.any():
        draft.notes.append("No session names a subject, so the topics come from the papers' titles.")
    return draft


def _refresh(
    draft: Draft,
    before: np.ndarray,
    papers: pd.DataFrame,
    vectors: np.ndarray,
    context: space.Context,
    encoder: str,
    next_id: int,
) -> np.ndarray:
    """Earlier papers keep their topics. New ones join the nearest, unless they found one of their own."""
    is_new = before == 0
    if not is_new.any():
        return before
    ids = np.unique(before[~is_new])
    groups = np.where(is_new, -1, np.searchsorted(ids, before))
    topics = before.copy()
    topics[is_new] = ids[nearest(vectors[is_new], centres(vectors, groups, len(ids)))]
    read = np.union1d(*(spread(np.flatnonzero(side), MOST_READ_FOR_NOVELTY) for side in (is_new, ~is_new)))
    meanings = space.meanings(papers.title.iloc[read].tolist(), encoder)
    for topic, found in enumerate(emerging_groups(meanings, groups[read], context.session_of[read]), next_id):
        rows = read[found]
        topics[rows] = topic
        draft.founded[topic] = int(papers.year.iloc[rows[is_new[rows]]].min())
    sizes = np.unique(topics, return_counts=True)[1]
    if is_new.mean() > 0.5 or sizes.max() > 3 * len(topics) / len(ids):
        draft.notes.append(
            "The corpus has outgrown its topics. Run with --realign to fit them to all its papers."
        )
    return topics


def _place_sessions(draft: Draft) -> None:
    """A topical session goes where most of its papers are, and stays there while one of them does."""
    voting = np.append(draft.kinds == TOPICAL, False)[draft.session_of] & (draft.paper_topics > 0)
    sessions, topics = draft.session_of[voting], draft.paper_topics[voting]
    rows = np.flatnonzero(voting)
    closeness = fill(
        np.empty(len(rows)),
        lambda part: np.einsum(
            "ij,ij->i", draft.paper_vectors[rows[part]], draft.session_vectors[sessions[part]]
        ),
    )
    votes = pd.DataFrame(
        {
            "session": sessions,
            "topic": topics,
            "weight": 1 + closeness / 100 + 1e9 * (draft.session_topics[sessions] == topics),
        }
    )
    totals = votes.groupby(["session", "topic"], as_index=False).weight.sum()
    winners = totals.sort_values("weight", kind="stable").drop_duplicates("session", keep="last")
    draft.session_topics = np.zeros(len(draft.kinds), np.int64)
    draft.session_topics[winners.session.to_numpy()] = winners.topic.to_numpy()


def measure_fit(draft: Draft, keys: pd.Series, lexicon: Lexicon) -> Fit:
    ids = draft.ids()
    groups = np.where(draft.paper_topics > 0, np.searchsorted(ids, draft.paper_topics), -1)
    middles = centres(draft.paper_vectors, groups, len(ids))

    def own_part(rows: slice) -> np.ndarray:
        odds = np.exp(SHARPNESS * (draft.paper_vectors[rows] @ middles.T))
        return odds[np.arange(len(odds)), groups[rows]] / odds.sum(axis=1)

    confidence = fill(np.empty(len(groups)), own_part)
    confidence[groups < 0] = np.nan
    confidence[draft.placed_by == "pinned"] = 1.0

    placed = np.flatnonzero(draft.session_topics > 0)
    own = np.searchsorted(ids, draft.session_topics[placed])
    session_distances = np.full(len(keys), np.nan)
    session_distances[placed] = np.linalg.norm(draft.session_vectors[placed] - middles[own], axis=1)

    # Eq. 3 between topics uses the words of each one's most central session.
    by_centrality = np.argsort(session_distances[placed], kind="stable")
    voiced, first = np.unique(own[by_centrality], return_index=True)
    distances, among = euclidean(middles), np.ix_(voiced, voiced)
    shortened = distances[among]
    pairs = neighbours(middles[voiced], middles[voiced], clustering.CANDIDATES + 1).nonzero()
    shorten(shortened, keys.iloc[placed[by_centrality[first]]], lexicon, clustering.IDF_STRENGTH, pairs)
    distances[among] = shortened
    return Fit(confidence, session_distances, distances)
