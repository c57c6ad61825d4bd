"""Section 4.1 against values worked out on paper."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rttp_graph.errors import InputError
from rttp_graph.settings import Settings
from rttp_graph.topics import paper_method
from rttp_graph.topics.align import align
from rttp_graph.topics.clustering import sessions_per_edition
from rttp_graph.topics.corrections import Corrections
from rttp_graph.topics.distances import coefficient, euclidean, shorten
from rttp_graph.topics.embeddings import encoder_name
from rttp_graph.topics.lexicon import MemoryLexicon
from tests.topics.programmes import SUBJECTS, TOY, assert_same, corpus_of, programme

PAPER = Settings(method="paper", encoder=TOY)
# Ten sessions. "data" is in five, "graph", "mining" and "stream" in two, and "xml" in one.
WORDS = [
    *(["data", "graph", "mining", "stream"], ["data", "graph", "mining", "stream"]),
    *(["data"], ["data", "xml"], ["data"], [], [], [], [], []),
]
KEYS = pd.Series(list("abcdefghij"))
LEXICON = MemoryLexicon(pd.DataFrame({"key": KEYS, "words": WORDS}))


def lexicon_of(word_sets):
    keys = [f"s{number}" for number in range(len(word_sets))]
    return MemoryLexicon(pd.DataFrame({"key": keys, "words": [sorted(words) for words in word_sets]})), keys


def test_eq_1_is_the_euclidean_distance():
    distances = euclidean(np.array([[1, 2, 3], [4, 6, 3], [1, 2, 3]], np.float32))
    assert distances.tolist() == [[0, 5, 0], [5, 0, 5], [0, 5, 0]]


def test_eq_2_counts_every_session_and_normalises():
    # y = log10(2), log10(5) and 1, so the range is 0.698970 + 0.000001.
    rare = 0.397940009 / 0.698971004
    expected = {"data": 0, "graph": rare, "mining": rare, "stream": rare, "xml": 0.698970004 / 0.698971004}
    assert LEXICON.idf().to_dict() == pytest.approx(expected, abs=1e-8)


def test_eq_3_shortens_by_the_shared_words():
    lexicon, keys = lexicon_of([{"data", "graph"}, {"data", "graph"}, {"data", "xml"}, {"data"}])
    distances = np.full((4, 4), 8.0)
    shorten(distances, pd.Series(keys), lexicon)
    # "graph" lies halfway between log10(1) and log10(4); "data" is everywhere and weighs nothing.
    assert distances[0, 1] == distances[1, 0] == pytest.approx(4.0, abs=1e-4)
    assert distances[0, 2] == 8


def test_eq_3_keeps_the_nearer_pair_nearer_when_the_sum_passes_one():
    weight = LEXICON.shared_weights().set_index(["a", "b"]).weight["a", "b"]
    assert weight == pytest.approx(1.707968, abs=1e-5)
    assert 0 < coefficient(np.array([weight]))[0] < coefficient(np.array([0.9]))[0]


@given(st.lists(st.sets(st.sampled_from("abcdef")), min_size=1, max_size=9))
def test_shared_weights_are_the_sums_over_shared_words(word_sets):
    lexicon, keys = lexicon_of(word_sets)
    idf, everything = lexicon.idf(), lexicon.shared_weights()
    expected = {
        (keys[a], keys[b]): sum(idf[word] for word in word_sets[a] & word_sets[b])
        for a in range(len(keys))
        for b in range(a + 1, len(keys))
        if word_sets[a] & word_sets[b]
    }
    assert everything.set_index(["a", "b"]).weight.to_dict() == pytest.approx(expected)
    assert ((idf >= 0) & (idf < 1)).all()
    factors = coefficient(everything.weight.to_numpy(float))
    assert ((factors > 0) & (factors <= 1)).all()
    pd.testing.assert_frame_equal(lexicon.shared_weights(everything[::-1]), everything)


@pytest.mark.parametrize("seed", range(5))
def test_medoids_find_two_clear_groups_from_any_start(seed):
    groups = paper_method.cluster(euclidean(np.array([[0], [1], [2], [10], [11], [12]])), 2, seed)
    assert len(set(groups[:3])) == len(set(groups[3:])) == 1
    assert groups[0] != groups[3]


def test_the_seed_picks_the_initial_medoids():
    distances = euclidean(np.random.default_rng(0).normal(size=(60, 8)))
    first, again, other = (paper_method.cluster(distances, 6, seed).tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_the_count_is_the_mean_over_editions_with_sessions():
    two = dict(list(SUBJECTS.items())[:2])
    corpus = corpus_of(programme([2015]), programme([2016], two), programme([2017]).assign(session=""))
    assert sessions_per_edition(corpus) == len(align(corpus, PAPER).topics) == 3


def test_only_session_members_are_placed_and_every_heading_counts():
    corpus = corpus_of(
        programme(), programme([2020]).assign(session=""), programme([2021]).assign(session="Keynote")
    )
    alignment = align(corpus, PAPER)
    assert alignment.papers.topic_id.isna().tolist() == (corpus.papers.year == 2020).tolist()
    of_session = corpus.papers.session_key.map(alignment.sessions.set_index("key").topic_id)
    assert of_session.equals(alignment.papers.topic_id)
    assert "24 papers that have no session" in alignment.notes[0]
    assert_same(align(corpus, PAPER, previous=alignment.as_previous()), alignment)


def test_a_refresh_puts_new_sessions_with_the_nearest_medoid():
    before = align(corpus_of(), PAPER)
    after = align(corpus_of(programme(range(2015, 2021))), PAPER, previous=before.as_previous())
    assert after.topics.label.equals(before.topics.label)
    assert (after.papers.topic_id.value_counts() == 36).all()


def test_corrections_do_not_touch_the_published_method():
    corrected = align(corpus_of(), PAPER, corrections=Corrections(merge=[[1, 2]]))
    assert_same(corrected, align(corpus_of(), PAPER))
    assert "without the corrections" in corrected.notes[0]


def test_its_encoder_is_bert_base_uncased():
    assert encoder_name(Settings(method="paper")).endswith("/bert-base-uncased")


def test_it_refuses_what_it_cannot_do(monkeypatch):
    with pytest.raises(InputError, match="needs session headings"):
        align(corpus_of(programme().assign(session="")), PAPER)
    with pytest.raises(InputError, match="5 topics from 4 distinct headings"):
        align(corpus_of(), PAPER.model_copy(update={"topics": 5}))
    monkeypatch.setattr(paper_method, "MOST_SESSIONS", 10)
    with pytest.raises(InputError, match="at most 10"):
        align(corpus_of(), PAPER)
