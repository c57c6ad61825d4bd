"""Small conference programmes whose true topics are known, and an encoder that needs no model."""

import zlib

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from rttp_graph.settings import Settings
from rttp_graph.sources.identity import build_corpus
from rttp_graph.topics.words import split_words

TOY = "toy-bag-of-words"
SETTINGS = Settings(encoder=TOY, topics=4)
SUBJECTS = {
    "Caches": "caches prefetching eviction locality misses tags",
    "Security": "security attacks exploits enclaves leakage malware",
    "Networks": "networks routers topology congestion packets switches",
    "Compilers": "compilers loops inlining registers parsing linkers",
}
REEFS = {"Coral Reefs": "coral reefs bleaching algae lagoons polyps"}


def toy_encode(texts):
    def vector(word):
        return np.random.default_rng(zlib.crc32(word.encode())).normal(size=64)

    return np.array([sum(map(vector, ["[start]", *split_words(text)])) for text in texts], np.float32)


def programme(years=range(2015, 2020), subjects=SUBJECTS, size=6):
    """One session a subject a year. A paper's DOI names its subject."""
    rows = []
    for year in years:
        for number, (heading, words) in enumerate(subjects.items(), 1):
            random = np.random.default_rng([year, zlib.crc32(heading.encode())])
            for paper in range(size):
                title = "{} and {} for {} in {}".format(*random.permutation(words.split()))
                doi = f"10.1/{heading.split()[0]}.{year}.{paper}"
                rows.append(("CONF", year, f"Session {number}: {heading}", title, doi))
    return pd.DataFrame(rows, columns=["venue", "year", "session", "title", "doi"])


def corpus_of(*tables, links=None):
    return build_corpus(pd.concat(tables or [programme()]), links)


def topics_by_subject(alignment):
    subjects = alignment.papers.key.str.extract(r"/(\w+)")[0]
    return {subject: set(ids.dropna()) for subject, ids in alignment.papers.topic_id.groupby(subjects)}


def id_of(alignment, subject):
    (topic,) = topics_by_subject(alignment)[subject]
    return int(topic)


def assert_same(one, other):
    for table in ("topics", "sessions", "papers", "wording", "near"):
        assert_frame_equal(getattr(one, table), getattr(other, table), check_exact=True)
    np.testing.assert_array_equal(one.paper_vectors, other.paper_vectors)
