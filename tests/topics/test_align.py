import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.errors import InputError
from rttp_graph.settings import Settings
from rttp_graph.topics.align import align
from rttp_graph.topics.clustering import CANDIDATES, find_topics
from rttp_graph.topics.headings import describe_sessions
from rttp_graph.topics.lexicon import MemoryLexicon
from rttp_graph.topics.vectors import unit
from tests.topics.programmes import (
    SETTINGS,
    SUBJECTS,
    TOY,
    assert_same,
    corpus_of,
    id_of,
    programme,
    topics_by_subject,
)


def assert_subjects_found(alignment):
    found = topics_by_subject(alignment)
    assert sorted(found[subject.lower()].pop() for subject in SUBJECTS) == [1, 2, 3, 4]
    assert not any(found[subject.lower()] for subject in SUBJECTS)


def extra_paper(**columns):
    return pd.DataFrame([{"venue": "CONF", "year": 2019, "session": "", "doi": "10.1/extra"} | columns])


def test_topics_follow_the_sessions_and_take_their_names():
    alignment = align(corpus_of(), Settings(encoder=TOY))
    assert_subjects_found(alignment)
    topics = alignment.topics.set_index("id")
    for subject, words in SUBJECTS.items():
        topic = topics.loc[id_of(alignment, subject.lower())]
        assert topic.label.startswith(subject)
        assert set(topic.keywords) == set(words.split())
        assert topic.headings == [subject]
    assert set(alignment.papers.placed_by) == {"session"}
    assert alignment.papers.confidence.between(0.9, 1).all()
    assert set(alignment.wording.wording) == set(SUBJECTS)
    assert len(alignment.near) == 4 * 3


@pytest.mark.parametrize("heading", ["", "Short Papers", "Odds and Ends"])
def test_a_year_without_topical_sessions_is_placed_like_the_others(heading):
    corpus = corpus_of(programme(), programme([2020]).assign(session=heading))
    alignment = align(corpus, SETTINGS)
    assert_subjects_found(alignment)
    assert set(alignment.papers.placed_by[corpus.papers.year == 2020]) == {"content"}
    assert set(alignment.sessions.kind[corpus.sessions.year == 2020]) <= {"catch-all"}
    wording = alignment.wording.set_index(["topic_id", "year"]).wording[id_of(alignment, "caches"), 2020]
    assert set(wording.split("; ")) <= set(SUBJECTS["Caches"].split())


def test_a_corpus_without_sessions_says_where_its_topics_come_from():
    alignment = align(corpus_of(programme().assign(session="")), SETTINGS)
    assert_subjects_found(alignment)
    assert "from the papers' titles" in alignment.notes[0]


def test_keynotes_are_left_out_but_not_an_edition_under_a_stray_keynote_heading():
    talk = extra_paper(session="Keynote", title="caches")
    corpus = corpus_of(programme(), programme([2020]).assign(session="Keynote"), talk)
    papers = align(corpus, SETTINGS).papers
    assert papers.key[papers.topic_id.isna()].tolist() == ["10.1/extra"]


def test_citations_place_a_paper_whose_title_says_nothing():
    for subject in ("caches", "networks"):
        cited = [f"10.1/{subject}.2016.{number}" for number in range(3)]
        links = pd.DataFrame({"citing_doi": "10.1/extra", "cited_doi": cited})
        alignment = align(corpus_of(programme(), extra_paper(title="Zebra"), links=links), SETTINGS)
        assert id_of(alignment, "extra") == id_of(alignment, subject)
        assert alignment.papers.set_index("key").placed_by["10.1/extra"] == "citations"


def test_an_abstract_places_a_paper_whose_title_says_nothing():
    described = programme().assign(abstract=lambda papers: papers.title)
    for subject in ("Caches", "Networks"):
        alignment = align(
            corpus_of(described, extra_paper(title="Zebra", abstract=SUBJECTS[subject])), SETTINGS
        )
        assert id_of(alignment, "extra") == id_of(alignment, subject.lower())


def test_neither_row_order_nor_seed_nor_cache_changes_anything(monkeypatch, tmp_path):
    monkeypatch.setenv("RTTP_HOME", str(tmp_path))
    cold = align(corpus_of(), SETTINGS)
    shuffled = corpus_of(programme().sample(frac=1, random_state=1))
    assert_same(align(shuffled, SETTINGS.model_copy(update={"seed": 7})), cold)


def test_the_lexicon_is_asked_about_a_bounded_list_of_pairs():
    corpus, asked = corpus_of(programme(range(1950, 2020), size=2)), []

    class Counting(MemoryLexicon):
        def shared_weights(self, pairs=None):
            asked.append(len(pairs))
            return super().shared_weights(pairs)

    align(corpus, SETTINGS, lexicon=Counting(describe_sessions(corpus, SETTINGS)))
    assert 0 < max(asked) <= (CANDIDATES + 1) * len(corpus.sessions)


def test_no_topic_swallows_the_field():
    random = np.random.default_rng(0)
    crowd = np.eye(16)[0] + random.normal(scale=0.15, size=(400, 16))
    papers = unit(np.vstack([crowd, np.eye(16)[1:10].repeat(5, axis=0)]).astype(np.float32))
    sizes = np.bincount(find_topics(papers, np.full(len(papers), -1), pd.Series([], dtype=str), 10, None))
    assert len(sizes) == 10
    assert 0 < sizes.min() <= sizes.max() <= 3 * sizes.mean()


def test_impossible_requests_are_refused():
    with pytest.raises(InputError, match="cannot make 30 topics"):
        align(corpus_of(programme([2020])), Settings(encoder=TOY, topics=30))
    with pytest.raises(InputError, match="no research papers"):
        align(corpus_of(extra_paper(title="Preface")), SETTINGS)
    with pytest.raises(InputError, match="no papers"):
        align(corpus_of().through(1900), SETTINGS)


def test_more_topics_than_sessions():
    assert len(align(corpus_of(programme([2020])), Settings(encoder=TOY, topics=9)).topics) == 9


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.integers(2019, 2020),
            st.sampled_from(["", "Caches", "Session 2", "Panel", "Networks II", "?"]),
            st.sampled_from(["fast caches", "Fast Caches!", "the", "7", "routers", "网络", "a-", "x to"]),
        ),
        min_size=1,
        max_size=12,
    ),
    st.sampled_from([None, 2, 5]),
    st.sampled_from(["default", "paper"]),
)
def test_a_tiny_corpus_gives_a_whole_fixed_point_or_a_clear_error(rows, count, method):
    table = pd.DataFrame(rows, columns=["year", "session", "title"])
    corpus = corpus_of(table.assign(venue="CONF", doi=[f"10.1/{number}" for number in range(len(rows))]))
    choice = Settings(encoder=TOY, topics=count, method=method)
    try:
        alignment = align(corpus, choice)
    except InputError:
        return
    placed = alignment.papers.dropna(subset="topic_id")
    assert set(placed.topic_id) == set(alignment.topics.id) >= set(alignment.sessions.topic_id.dropna())
    assert placed.confidence.between(0, 1).all()
    assert (placed.placed_by != "").all()
    assert alignment.topics.label.is_unique
    assert (alignment.topics.label != "").all()
    assert np.isfinite(alignment.paper_vectors).all()
    assert_same(align(corpus, choice, previous=alignment.as_previous()), alignment)
