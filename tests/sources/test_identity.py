import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.sources.identity import build_corpus

COLUMNS = ["venue", "year", "session", "title", "doi", "citations"]


def corpus_of(rows, links=None):
    links = links and pd.DataFrame(links, columns=["citing_doi", "cited_doi", "citing_year"])
    return build_corpus(pd.DataFrame(rows, columns=COLUMNS), links)


def test_duplicates_count_once_and_keep_the_fullest_values():
    corpus = corpus_of(
        [
            ["V", 2020, "", "Fast Joins.", "10.1/A", 5],
            ["V", 2020, "Joins", "Fast joins", "", None],
            ["V", 2020, "", "Other title", "https://doi.org/10.1/a", 9],
            ["V", 2021, "", "Fast joins", "", None],
        ]
    )
    assert (corpus.rows_read, corpus.duplicates) == (4, 2)
    kept = corpus.papers.set_index("year").loc[2020]
    assert kept[["session", "doi", "citations"]].tolist() == ["Joins", "10.1/a", 9]
    assert "Duplicate rows, counted once: 2." in corpus.remarks("citations")


def test_titles_that_differ_stay_apart():
    titles = ["Safe C", "Safe C++", "Safe C#", "图数据库", "图数据", "किताब", "कातिब", "???", "!!!"]
    assert len(corpus_of([["V", 2020, "", title, "", None] for title in titles]).papers) == len(titles)


def test_counts_come_from_links_where_there_are_none():
    rows = [
        ["V", 2019, "", "A", "10.1/a", None],
        ["V", 2020, "", "B", "10.1/b", None],
        ["V", 2020, "", "C", "", None],
    ]
    links = [
        ["10.1/b", "10.1/a", None],
        ["10.1/B", "10.1/a", 2020],
        ["10.9/far", "10.1/a", 2022],
        ["10.1/a", "10.9/far", 2019],
    ]
    corpus = corpus_of(rows, links)
    np.testing.assert_array_equal(corpus.papers.sort_values("title").citations, [2, 0, np.nan])
    assert (len(corpus.links), corpus.dangling_links) == (1, 2)
    assert corpus.known_at(2021).papers.set_index("title").citations["A"] == 1


def test_links_that_match_no_paper_leave_counts_unknown():
    corpus = corpus_of([["V", 2019, "", "A", "10.1/a", None]], [["10.9/x", "10.9/y", 2020]])
    assert corpus.papers.citations.isna().all()
    assert corpus.measure() == "papers"


ROW = st.tuples(
    st.sampled_from(["VIS", "vis", "WWW"]),
    st.sampled_from([2019, 2020]),
    st.sampled_from(["", "Graphs", "Maps"]),
    st.sampled_from(["A title", "a title.", "Another"]),
    st.sampled_from(["", "10.1/a", "10.1/A", "10.1/b"]),
    st.sampled_from([None, 0, 3]),
)


@settings(max_examples=40)
@given(
    st.lists(ROW, min_size=1, max_size=8).flatmap(
        lambda rows: st.tuples(st.just(rows), st.permutations(rows))
    )
)
def test_row_order_never_matters(orders):
    first, second = map(corpus_of, orders)
    pd.testing.assert_frame_equal(first.papers, second.papers)
    assert first.papers.key.is_unique
