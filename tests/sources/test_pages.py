"""Saved DBLP contents pages."""

from contextlib import suppress
from html import escape

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.errors import InputError
from rttp_graph.sources.dblp.pages import parse_page, read_page
from tests.shared_data import shared_path
from tests.sources.fake_services import CHALLENGE, NOT_FOUND

REAL_PAGES = {
    "2014/asplos2014.html": ("ASPLOS", 2014, 52),
    "2014/asplos98.html": ("ASPLOS", 1998, 28),
    "2014/isca2005.html": ("ISCA", 2005, 45),
    "classic/dsn2004.html": ("DSN", 2004, 88),
    "classic/hpca1997.html": ("HPCA", 1997, 30),
    "classic/isca1999.html": ("ISCA", 1999, 26),
    "classic/isca2016.html": ("ISCA", 2016, 58),
    "current/at2012.html": ("AT", 2012, 56),  # the reference list misses 20
    "current/sigmod2022.html": ("SIGMOD", 2022, 222),
    "xml/pvldb19.xml": ("VLDB", 2026, 135),
    "xml/sosp2025.xml": ("SOSP", 2025, 66),
}
RECORDS = {
    "xml": '<dblpcites><r><inproceedings key="conf/x/{0}"><title>{1}</title></inproceedings></r></dblpcites>',
    "html": '<ul><li class="entry inproceedings" id="conf/x/{0}"><span class="title">{1}</span></li></ul>',
    "classic": '<ul><li id="{0}"><b>{1}</b><a href="http://dblp.org/rec/bib/conf/x/{0}.bib"></a></li></ul>',
}
TEXT = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


def page(markup, items, toc="conf/x/x2020", title="3rd X 2020: Oslo"):
    """Items are titles and (level, heading) pairs."""
    body = "".join(
        RECORDS[markup].format(index, item) if isinstance(item, str) else "<h{0}>{1}</h{0}>".format(*item)
        for index, item in enumerate(items)
    )
    if markup == "xml":
        return f'<bht key="db/{toc}.bht"><h1>{title}</h1>{body}</bht>'
    return f'<html><body><h1 id="db/{toc}">{title}</h1>{body}</body></html>'


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, encoding="utf-8"):
        (tmp_path / "page.html").write_text(text, encoding=encoding)
        return read_page(tmp_path / "page.html")

    return saved_and_read


@pytest.mark.parametrize("name", REAL_PAGES)
def test_real_pages(name):
    papers = read_page(shared_path(f"dblp-pages/{name}"))
    assert [(*edition, size) for edition, size in papers.value_counts(["venue", "year"]).items()] == [
        REAL_PAGES[name]
    ]
    listed = pd.read_csv(shared_path("dblp-pages/expected.csv"), keep_default_na=False).query("page == @name")
    assert len(listed.merge(papers.drop_duplicates(), on=["session", "title", "doi"])) == len(listed)
    if name.startswith("xml"):
        assert papers.session.eq("").all() and papers.title.is_unique


def test_a_link_that_is_no_doi_gives_none():
    papers = read_page(shared_path("service-samples/dblp_toc_icml2023_head.xml"))
    assert papers[["venue", "year", "doi"]].to_numpy().tolist() == [["ICML", 2023, ""]] * 2


def test_named_entities_need_no_dtd(read):
    head = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE bht SYSTEM "dblp.dtd">\n'
    papers = read(head + page("xml", ["Per&ograve; é &#956;<sup>2</sup> &amp;lt; R&amp;D."]), "latin-1")
    assert papers.title.tolist() == ["Però é μ2 &lt; R&D."]


def test_a_page_cannot_pull_in_a_file(read, tmp_path):
    (tmp_path / "private").write_text("private text")
    head = f'<!DOCTYPE bht [<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert read(head + page("xml", ["Title&file;"])).title.tolist() == ["Title"]


@pytest.mark.parametrize("markup", RECORDS)
def test_pacmmod_sections_give_the_year_and_leave_pods_out(read, markup):
    items = [(2, "Volume 3, Number 1, February 2025"), (3, "SIGMOD Conference 2025"), "One."]
    items += ["PACMMOD V3, N1 (SIGMOD), February 2025: Editorial."]
    items += [(2, "Volume 3, Number 2, May 2025"), (3, "PODS 2025"), "Theory."]
    items += [(2, "Volume 3, Number 4, September 2025"), (3, "SIGMOD Conference 2026"), "Two."]
    items += [(2, "Volume 3, Number 5, November 2025"), "Unlabelled theory."]
    items += [(2, "Volume 3, Number 6, December 2025"), "Three."]
    papers = read(page(markup, items, "journals/pacmmod/pacmmod3", "PACMMOD, Volume 3"))
    assert papers.drop(columns="doi").to_numpy().tolist() == [
        ["SIGMOD", 2025, "", "One."],
        ["SIGMOD", 2026, "", "Two."],
        ["SIGMOD", 2026, "", "Three."],
    ]


def test_a_journal_keeps_its_topical_sections(read):
    items = [(2, "Volume 29, Number 1, January 2023"), (3, "Volume Rendering"), "One."]
    papers = read(page("html", items, "journals/tvcg/tvcg29", "Transactions, Volume 29"))
    assert papers.iloc[0].tolist() == ["TVCG", 2023, "Volume Rendering", "One.", ""]


@pytest.mark.parametrize(
    "toc, title, venue",
    [("usenix/usenix2020", "2020 USENIX ATC", "ATC"), ("ppopp/ppopp2020", "PPoPP 2020", "PPoPP")],
)
def test_venues_have_their_usual_names(read, toc, title, venue):
    assert read(page("html", ["One."], f"conf/{toc}", title)).venue.tolist() == [venue]


@pytest.mark.parametrize(
    "text, cause",
    [
        (CHALLENGE, "bot check"),
        ("<title>Making sure you're not a bot!</title>", "bot check"),
        ("", "empty"),
        (NOT_FOUND, "not a DBLP contents page"),
        ("<dblp><article key='journals/x/a'><title>A dump.</title></article></dblp>", "not a DBLP"),
        (page("html", ["An author's paper."], toc="", title="A. Author"), "not a DBLP contents page"),
        (page("html", ["A volume."], toc="conf/x/index", title="X 2020"), "not a DBLP contents page"),
        (page("html", [(2, "Session")]), "lists no papers"),
        (page("html", ["One.", "Two."])[:-30], "cut short"),
        (page("xml", ["One.", "Two."])[:-30], "cut short"),
    ],
    ids=lambda value: value[:24],
)
def test_other_files_are_refused_with_the_cause(read, text, cause):
    with pytest.raises(InputError, match=rf"page\.html .*{cause}"):
        read(text)


def test_a_paper_about_bot_checks_is_a_paper(read):
    assert len(read(page("html", ["Making sure you're not a bot! On anubis_challenge."]))) == 1


@given(
    st.sampled_from(list(RECORDS)),
    st.lists(
        st.tuples(TEXT, st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=3)), min_size=1, max_size=3
    ),
)
@settings(max_examples=60, derandomize=True)
def test_any_text_comes_back_under_its_headings(markup, tracks):
    items, expected = [], []
    for track, sessions in tracks:
        items += [(2, escape(track)), "Opening."]
        expected.append([track, "Opening."])
        for session, title in sessions:
            items += [(3, escape(session)), escape(title)]
            expected.append([f"{track} >> {session}", title])
    papers = parse_page(page(markup, items).encode(), "page").papers
    assert papers[["session", "title"]].to_numpy().tolist() == expected


DAMAGE = st.binary(max_size=6) | st.sampled_from(
    [b"<h2>", b"</ul>", b"<li>", b"<!--", b"&#0;", b"&x;", b"<header>", b"\xff"]
)


@given(
    st.sampled_from(list(RECORDS)),
    st.sampled_from(["conf/x/x2020", "journals/pacmmod/pacmmod2", "journals/pvldb/pvldb3", ""]),
    st.lists(st.tuples(st.integers(0, 500), st.integers(0, 30), DAMAGE), max_size=4),
)
@settings(max_examples=400, derandomize=True)
def test_a_damaged_page_gives_papers_or_an_input_error(markup, toc, edits):
    content = page(markup, [(2, "Volume 2, Number 1, 2024"), "One.", (3, "Joins"), "Two."], toc).encode()
    for start, length, inserted in edits:
        content = content[:start] + inserted + content[start + length :]
    with suppress(InputError):
        papers = parse_page(content, "page").papers
        assert len(papers) and papers.title.ne("").all() and papers.year.between(1900, 2200).all()
