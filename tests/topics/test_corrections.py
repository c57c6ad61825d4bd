from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.errors import InputError
from rttp_graph.topics.align import align
from rttp_graph.topics.corrections import Corrections, read_corrections
from tests.topics.programmes import SETTINGS, SUBJECTS, assert_same, corpus_of, id_of, programme

IDS = st.integers(1, 4)


@pytest.fixture(scope="module")
def plain():
    return align(corpus_of(), SETTINGS)


def refresh(alignment, corpus=None, *, realign=False, **entries):
    previous = replace(alignment.as_previous(), next_id=5)
    corrections = Corrections(**entries)
    return align(corpus or corpus_of(), SETTINGS, previous=previous, corrections=corrections, realign=realign)


def test_the_file_has_a_table_for_each_domain(tmp_path):
    path = tmp_path / "corrections.toml"
    assert read_corrections(path, "arch") == Corrections()
    path.write_text('\ufeff[arch]\nmerge = [[1, "Caches"]]\n[arch.rename]\n3 = "Mémoire"\n', encoding="utf-8")
    assert read_corrections(path, "arch") == Corrections(merge=[[1, "Caches"]], rename={"3": "Mémoire"})
    assert read_corrections(path, "web") == Corrections()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[arch", "valid TOML"),
        ('[arch.renames]\n1 = "x"', "arch.renames"),
        ('[arch.kind]\nPosters = "junk"', "arch.kind.Posters.*catch-all"),
        ("[arch]\nmerge = [[1]]", "arch.merge"),
        ('[arch.rename]\n1 = " "', "arch.rename.1"),
        ('[rename]\n1 = "x"', "belongs to no domain"),
    ],
)
def test_a_faulty_file_names_the_place(tmp_path, text, message):
    (tmp_path / "corrections.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_corrections(tmp_path / "corrections.toml", "arch")


def test_corrections_survive_a_refresh_and_a_realignment(plain):
    caches, security, networks = (id_of(plain, name) for name in ("caches", "security", "networks"))
    entries = {
        "rename": {plain.topics.set_index("id").label[caches]: "Hardware"},
        "merge": [["hardware", networks]],
        "pin": {"compilers": security},
    }
    corrected = refresh(plain, **entries)
    assert corrected.lineage.to_numpy().tolist() == [[networks, caches, "merge", 30]]
    longer = corpus_of(programme(range(2015, 2021)))
    for after in (
        corrected,
        refresh(corrected, longer, **entries),
        refresh(corrected, realign=True, **entries),
    ):
        assert after.notes == []
        assert after.topics.set_index("id").label[caches] == "Hardware"
        assert (id_of(after, "networks"), id_of(after, "compilers")) == (caches, security)
        assert (after.papers.placed_by == "pinned").equals(after.papers.key.str.contains("compilers"))


@settings(max_examples=15)
@given(
    rename=st.dictionaries(IDS.map(str), st.uuids().map(str), max_size=2),
    merge=st.lists(st.lists(IDS, min_size=2, max_size=3), max_size=2),
    pin=st.dictionaries(st.sampled_from(list(SUBJECTS)), IDS, max_size=2),
)
def test_corrections_are_a_fixed_point_and_removing_them_undoes_them(plain, rename, merge, pin):
    corrected = refresh(plain, rename=rename, merge=merge, pin=pin)
    again = refresh(corrected, rename=rename, merge=merge, pin=pin)
    assert_same(again, corrected)
    assert again.lineage.empty
    assert_same(refresh(corrected), plain)


def test_a_kind_takes_papers_out_and_removing_it_brings_them_back(plain):
    corpus = corpus_of(programme(), programme([2020]).assign(session="Sponsor Pitches"))
    without = refresh(plain, corpus, kind={"sponsor pitches": "not-research"})
    assert without.papers.topic_id.isna().tolist() == (corpus.papers.year == 2020).tolist()
    assert_same(refresh(without, corpus), refresh(plain, corpus))


def test_a_kind_or_a_pin_overrules_the_wording(plain):
    talks = programme([2020], size=2).head(2).assign(session="Panel")
    corpus = corpus_of(programme(), talks)
    assert refresh(plain, corpus).papers.topic_id.isna().sum() == 2
    assert refresh(plain, corpus, kind={"Panel": "topical"}).papers.topic_id.notna().all()
    pinned = refresh(plain, corpus, pin={"Panel": 3})
    assert pinned.papers.topic_id[corpus.papers.year == 2020].tolist() == [3, 3]
    assert_same(refresh(pinned, corpus), refresh(plain, corpus))


def test_a_synonym_places_a_paper_by_its_meaning(plain):
    paper = pd.DataFrame(
        [{"venue": "CONF", "year": 2019, "session": "", "title": "NOC", "doi": "10.1/extra"}]
    )
    for subject in ("Networks", "Security"):
        after = refresh(plain, corpus_of(programme(), paper), synonyms={"NOC": SUBJECTS[subject]})
        assert id_of(after, "extra") == id_of(plain, subject.lower())


def test_every_entry_that_matches_nothing_is_reported(plain):
    after = refresh(
        plain,
        rename={"77": "x"},
        merge=[[1, "Gone"]],
        pin={"Nowhere": 1, "Caches": 88},
        kind={"Absent": "topical"},
        synonyms={"QQQ": "q"},
    )
    assert {note.split("'")[1] for note in after.notes} == {"77", "Gone", "Nowhere", "88", "Absent", "QQQ"}
    assert_same(after, plain)


def test_two_topics_cannot_share_a_name(plain):
    with pytest.raises(InputError, match="topics 1 and 2 both named"):
        refresh(plain, rename={"1": "Same", "2": "same"})
