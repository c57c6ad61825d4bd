from dataclasses import replace

import pytest

from rttp_graph.topics.align import align
from tests.topics.programmes import REEFS, SETTINGS, SUBJECTS, assert_same, corpus_of, id_of, programme


@pytest.fixture(scope="module")
def before():
    return align(corpus_of(), SETTINGS)


def test_a_new_year_joins_the_topics_and_changes_nothing_earlier(before):
    after = align(corpus_of(programme(range(2015, 2021))), SETTINGS, previous=before.as_previous())
    assert after.papers[after.papers.key.isin(before.papers.key)].reset_index(drop=True).equals(before.papers)
    assert after.topics[["id", "label"]].equals(before.topics[["id", "label"]])
    assert (after.papers.topic_id.value_counts() == 36).all()
    assert after.topics.founded.isna().all()
    assert after.lineage.empty


@pytest.mark.parametrize("has_sessions", [True, False])
def test_an_unseen_subject_founds_a_topic_under_an_id_never_used(before, has_sessions):
    year = programme([2020], SUBJECTS | REEFS)
    corpus = corpus_of(programme(), year if has_sessions else year.assign(session=""))
    after = align(corpus, SETTINGS, previous=replace(before.as_previous(), next_id=9))
    assert id_of(after, "coral") == 9
    assert after.topics.founded.fillna(0).tolist() == [0, 0, 0, 0, 2020]
    assert after.topics.label.iloc[-1].split()[0].lower() in REEFS["Coral Reefs"]
    assert_same(align(corpus, SETTINGS, previous=after.as_previous()), after)

    later = corpus_of(programme(), year, programme([2021], REEFS))
    assert id_of(align(later, SETTINGS, previous=after.as_previous()), "coral") == 9


def test_a_retitled_paper_is_placed_again_and_a_respelt_one_is_not():
    papers = programme().assign(session="")
    before = align(corpus_of(papers), SETTINGS)
    papers.loc[0, "title"] = SUBJECTS["Networks"]
    papers.loc[1, "title"] = papers.title[1].upper() + "."
    after = align(corpus_of(papers), SETTINGS, previous=before.as_previous()).papers.set_index("key")
    assert after.topic_id["10.1/caches.2015.0"] == id_of(before, "networks")
    assert after.loc["10.1/caches.2015.1"].equals(before.papers.set_index("key").loc["10.1/caches.2015.1"])


def test_a_topic_without_papers_is_gone_and_the_others_keep_their_ids(before):
    papers = programme()
    after = align(
        corpus_of(papers[~papers.doi.str.contains("Caches")]), SETTINGS, previous=before.as_previous()
    )
    assert set(after.topics.id) == {1, 2, 3, 4} - {id_of(before, "caches")}
    assert id_of(after, "security") == id_of(before, "security")


def test_realigning_the_same_corpus_changes_nothing(before):
    after = align(corpus_of(), SETTINGS, previous=before.as_previous(), realign=True)
    assert_same(after, before)
    assert after.lineage.empty


def test_realigning_records_merges_and_splits(before):
    three = SETTINGS.model_copy(update={"topics": 3})
    merged = align(corpus_of(), three, previous=before.as_previous(), realign=True)
    ((lost, kept, kind, papers),) = merged.lineage.to_numpy()
    assert (kind, papers) == ("merge", 30)
    assert merged.papers.topic_id.equals(before.papers.topic_id.replace(lost, kept))

    split = align(corpus_of(), SETTINGS, previous=replace(merged.as_previous(), next_id=5), realign=True)
    assert split.lineage.to_numpy().tolist() == [[kept, 5, "split", 30]]
    assert set(split.topics.id) == {*merged.topics.id, 5}
