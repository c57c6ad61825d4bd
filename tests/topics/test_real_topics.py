"""The default encoder on a real programme."""

import pandas as pd
import pytest

from rttp_graph.errors import InputError
from rttp_graph.settings import Settings
from rttp_graph.topics.align import align
from rttp_graph.topics.embeddings import DEFAULT_ENCODER
from rttp_graph.topics.search import closest_topics
from tests.shared_data import shared_path
from tests.topics.programmes import corpus_of

REEFS = [
    "Bleaching thresholds of tropical corals under marine heatwaves",
    "Larval dispersal between coral reefs of the Pacific",
    "Symbiotic algae and the recovery of reef ecosystems",
    "Ocean acidification slows coral calcification",
    "Grazing fish protect reefs from seaweed",
]


@pytest.fixture(scope="module")
def papers():
    return pd.read_csv(shared_path("corpora/architecture/papers.csv"))


@pytest.fixture(scope="module")
def before(papers):
    return align(corpus_of(papers).through(2012), Settings())


def test_the_fields_subjects_have_short_labels_and_even_sizes(before):
    labels, sizes = before.topics.label, before.papers.topic_id.value_counts()
    assert all(labels.str.contains(word).any() for word in ("Cache", "Network", "Power|Energy", "Predict"))
    assert labels.str.split().str.len().max() <= 6
    assert sizes.max() <= 3 * sizes.mean()
    assert before.papers.topic_id.isna().sum() < 10


def test_a_real_year_founds_nothing_but_a_foreign_session_does(papers, before):
    reefs = pd.DataFrame({"venue": "ISCA", "year": 2013, "session": "Session 9: Coral Reefs", "title": REEFS})
    corpus = corpus_of(papers, reefs)
    after = align(corpus, Settings(), previous=before.as_previous())
    (founded,) = after.topics[after.topics.founded.notna()].itertuples()
    assert set(corpus.papers.title[(after.papers.topic_id == founded.id).fillna(False)]) == set(REEFS)
    assert founded.label == "Coral Reefs"


def test_search_finds_a_topic_by_other_words(before):
    labels = before.topics.set_index("id").label
    for query, word in [("saving electricity", "Power|Energy"), ("on-chip router", "Network")]:
        ranked = closest_topics(query, before.topics, DEFAULT_ENCODER)
        assert labels[ranked.id].str.contains(word).iloc[0]
        assert len(ranked) == len(labels)
    with pytest.raises(InputError, match="empty"):
        closest_topics(" ", before.topics, DEFAULT_ENCODER)
