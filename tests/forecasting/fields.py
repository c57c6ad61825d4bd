"""Generated fields whose topics are known, so that no test here needs an encoder."""

import numpy as np
import pandas as pd

from rttp_graph.sources.identity import build_corpus
from rttp_graph.topics.alignment import Alignment

DIMENSIONS = 16


def paper_table(weights, papers=150, venue="V", first_year=2010, seed=0, session_size=3, citations=30.0):
    """Papers drawn a session at a time from `weights` (years by topics). The DOI records the topic."""
    random = np.random.default_rng(seed)
    sessions = max(papers // session_size, 1)
    topic = np.concatenate([random.choice(len(row), sessions, p=row / row.sum()) for row in weights])
    session = np.arange(len(topic)).repeat(session_size)
    appeal = random.lognormal(-0.5, 1.0, len(session))
    year = first_year + session // sessions
    return pd.DataFrame(
        {
            "venue": venue,
            "year": year,
            "session": [f"Session {number}" for number in session],
            "title": "A paper",
            "doi": [f"10.0/{venue}.{topic[s]}.{year[n]}-{n}" for n, s in enumerate(session)],
            "citations": random.poisson(citations * appeal).astype(float),
        }
    )


def topic_of(papers):
    return papers.doi.str.split(".").str[2].astype(int).to_numpy()


def true_alignment(corpus, topics=None):
    """Topic n of the DOIs has id n + 1. A paper's vector depends on its DOI alone."""
    topic = topic_of(corpus.papers)
    count = topics or topic.max() + 1
    centres = np.random.default_rng(0).normal(size=(count, DIMENSIONS))
    hashes = pd.util.hash_pandas_object(corpus.papers.doi, index=False).to_numpy()
    scatter = np.random.default_rng(1).normal(size=(4096, DIMENSIONS))[hashes % 4096]
    vectors = centres[topic] + 0.4 * scatter
    return Alignment(
        topics=pd.DataFrame({"id": np.arange(count) + 1}),
        sessions=corpus.sessions[["key"]].assign(kind="topical", topic_id=pd.NA),
        papers=corpus.papers[["key"]].assign(topic_id=pd.array(topic + 1, dtype="Int64")),
        wording=pd.DataFrame(),
        near=pd.DataFrame(),
        lineage=pd.DataFrame(),
        paper_vectors=(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype("float32"),
        session_vectors=np.empty((0, DIMENSIONS), "float32"),
    )


def field(*tables, links=None, topics=None):
    """The corpus of these tables and its alignment."""
    corpus = build_corpus(pd.concat(tables), links)
    return corpus, true_alignment(corpus, topics)


def steady(years=10, topics=8):
    return np.tile(np.linspace(1, 2, topics), (years, 1))
