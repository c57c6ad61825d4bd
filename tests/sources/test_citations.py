"""Counts, dated citations and links from OpenAlex and Semantic Scholar."""

from dataclasses import replace

import pandas as pd
import pytest

from rttp_graph.errors import TransientError
from rttp_graph.sources import harvest
from rttp_graph.sources.citations.openalex import OpenAlex
from rttp_graph.sources.citations.semanticscholar import SemanticScholar
from rttp_graph.sources.errors import BudgetSpentError, RefusedError
from tests.shared_data import shared_path
from tests.sources.fake_data import Paper, small_field, volume
from tests.sources.fake_services import PASS, Reply

BOTH = pytest.mark.parametrize("source", ["openalex", "semanticscholar"])
NOTHING = Reply({"meta": {"count": 0}, "results": []})


def list_papers(project, papers, source="openalex"):
    """Make `papers` the domain's table."""
    rows = [(one.booktitle or "X", one.year, one.title, one.doi, 999) for one in papers]
    table = pd.DataFrame(rows, columns=["venue", "year", "title", "doi", "citations"])
    table.to_csv(project.folder / "papers.csv", index=False)
    project.configure(venues="[]", more=f'paths = ["papers.csv"]\ncitations = "{source}"')
    return project


def paper(name, year=2020, cited_in=None, **more):
    given = {"title": f"A study of the matter called {name}", "doi": f"10.1/{name}"} | more
    return Paper(
        f"conf/x/{name}", "conf/x/x", year, cited_in={2022: 1} if cited_in is None else cited_in, **given
    )


def counts(corpus):
    """By title; None is unknown."""
    return {
        row.title: None if pd.isna(row.citations) else row.citations for row in corpus.papers.itertuples()
    }


def true_counts(papers):
    return {one.title: one.citations if one.indexed else None for one in papers}


def cite_all_again(papers):
    for one in papers:
        one.cited_in[2027] = 5


def sample(name, status=200):
    return Reply(shared_path(f"service-samples/{name}").read_text(), status)


@BOTH
def test_counts_dates_and_links_come_from_one_source(start, source):
    papers = small_field(range(2020, 2023), size=6)
    for one in papers:
        one.cited_in[2024] = 30
    project = list_papers(start(papers), papers, source)
    assert "not fetched yet" in project.assemble().notes[0]
    report, corpus = project.refresh(), project.assemble()
    assert (
        (corpus.citation_source, corpus.counted_on)
        == (source, "2027-01-02")
        == (report.source, report.counted_on)
    )
    assert counts(corpus) == true_counts(papers)
    assert set(corpus.links.itertuples(index=False, name=None)) == {
        (one.doi, cited.doi, one.year) for one in papers for cited in one.references
    }
    assert set(corpus.received.itertuples(index=False, name=None)) == {
        (one.doi, *dated) for one in papers for dated in one.cited_in.items()
    }
    if source == "openalex":
        assert corpus.papers.abstract[0] == f"We study {papers[0].session} and study"
    assert project.refresh().requests == 0
    project.wait()
    cite_all_again(papers)
    assert project.refresh().counted_on == "2027-01-03"
    assert counts(project.assemble()) == true_counts(papers)


@BOTH
def test_unmatched_is_unknown_and_uncited_is_zero(start, source):
    papers = [paper("a"), paper("uncited", cited_in={}), paper("ieee", indexed=False), paper("b", 2021)]
    project = list_papers(start(papers), papers, source)
    report = project.refresh()
    assert list(counts(project.assemble()).values()) == [1, 1, None, 0]
    assert (report.papers, report.matched, report.coverage) == (4, 3, {"X 2020": 2 / 3, "X 2021": 1.0})


@pytest.mark.parametrize("window", [2012, 2018])
def test_years_before_the_yearly_window_are_not_zero(start, window):
    old = paper("old", 2005, dict.fromkeys(range(2006, 2026), 2))
    papers = [old, paper("quiet", 2005, {2007: 9}), paper("new", 2020, {2019: 1, 2022: 3, 1900: 4})]
    project = list_papers(start(papers), papers)
    project.fake.openalex.counts_from = window
    project.refresh()
    corpus = project.assemble()
    assert corpus.dated_from == window - 1 and not corpus.is_dated_at(window - 2)
    assert list(counts(corpus.known_at(window - 1)).values()) == [2 * (window - 2006), 9]
    # The new paper's four undated citations were not known in the past.
    assert counts(corpus.known_at(2022))[papers[2].title] == 4
    assert corpus.received.citations.sum() == corpus.papers.citations.sum()


@BOTH
def test_a_paper_without_a_doi_needs_its_title_and_year(start, source):
    found = paper("found", doi="", title="Locks, AND latches | a C++ view: is it NOT so?", cited_in={2023: 4})
    listed = [
        paper("a"),
        found,
        paper("near", doi=""),
        paper("early", doi=""),
        paper("k", doi="", title="Keynote"),
    ]
    known = [
        *listed[:2],
        replace(listed[2], title=listed[2].title + " again"),
        replace(listed[3], year=2017),
        listed[4],
    ]
    project = list_papers(start(known), listed, source)
    project.refresh()
    assert counts(project.assemble()) == dict(
        zip((one.title for one in listed), [1, 4, None, None, None], strict=True)
    )
    project.wait()
    assert project.refresh().requests == 2  # no search is repeated


def test_the_published_version_wins_and_a_work_counts_once(start):
    final, other = paper("final", doi=""), paper("other", cited_in={2022: 7})
    preprint = replace(final, kind="preprint", cited_in={2022: 50})
    twin = replace(other, doi="", year=2021)
    project = list_papers(start([preprint, final, other]), [final, other, twin])
    project.refresh()
    assert sorted(project.assemble().papers.citations.dropna()) == [1, 7]


def test_a_merged_work_is_found_again(start):
    papers = [paper("a"), paper("titled", doi=""), paper("comma", doi="10.1/x,y")]
    project = list_papers(start(papers), papers)
    project.refresh()
    project.wait()
    papers[1:] = [
        replace(papers[1], number=0, cited_in={2022: 8}),
        replace(papers[2], doi="10.1/z", cited_in={2022: 9}),
    ]
    project.fake.serve(papers)
    project.fake.openalex.merged["10.1/x,y"] = f"W{papers[2].number}"
    project.refresh()
    assert counts(project.assemble()) == true_counts(papers)


def test_awkward_and_long_dois_stay_text(start):
    dois = [
        "10.1/a,b",
        "10.1/c|d",
        "10.1/e+f#g?h=%41",
        "10.1/../../x,",
        "10.1002/(sici)1:2<3::aid>2.0.co;2-x",
    ]
    dois += [f"10.1/{'<>' * 40}{index}" for index in range(100)]
    papers = [paper(str(index), doi=doi, cited_in={2022: index}) for index, doi in enumerate(dois)]
    papers.append(paper("unknown", doi="10.1/no,such", indexed=False))
    project = list_papers(start(papers), papers)
    project.refresh()
    assert counts(project.assemble()) == true_counts(papers)


def test_short_pages_are_followed_and_a_shared_doi_takes_the_most_cited(start):
    papers = volume("conf/x/x2020", 2020, 100)
    project = list_papers(
        start([replace(papers[0], cited_in={}), *papers, replace(papers[1], cited_in={})]), papers
    )
    project.fake.openalex.page_size = 40
    assert project.refresh().requests == 3
    assert counts(project.assemble()) == true_counts(papers)


def test_a_spent_budget_stops_and_resumes_without_mixing_days(start):
    papers = volume("conf/x/x2020", 2020, 250)
    project = list_papers(start(papers), papers)
    openalex = project.fake.openalex
    project.refresh()
    before = counts(project.assemble())
    project.wait(365)
    cite_all_again(papers)
    openalex.budget = 2
    for _ in range(2):
        with pytest.raises(BudgetSpentError, match=r"midnight UTC.*OPENALEX_API_KEY.*200 of 250") as raised:
            project.refresh()
    assert not isinstance(raised.value, TransientError) and len(openalex.log) == 3 + 3
    assert counts(project.assemble()) == before
    assert not harvest.citations_can_resume(project.domain, project.store, project.today)
    project.wait()
    openalex.budget = 1000
    assert harvest.citations_can_resume(project.domain, project.store, project.today)
    assert project.refresh().requests == 1
    assert counts(project.assemble()) == true_counts(papers)
    assert not harvest.citations_can_resume(project.domain, project.store, project.today)


@pytest.mark.parametrize("days, key, requests", [(0, "k", 1), (31, None, 2)])
def test_a_key_resumes_at_once_and_an_old_round_starts_over(start, monkeypatch, days, key, requests):
    papers = volume("conf/x/x2020", 2020, 150)
    project = list_papers(start(papers), papers)
    project.fake.openalex.budget = 1
    with pytest.raises(BudgetSpentError):
        project.refresh()
    assert project.assemble().citation_source == "table"
    project.wait(days)
    monkeypatch.setenv("OPENALEX_API_KEY", key or "")
    project.fake.openalex.budget, project.fake.openalex.key = 10, key
    assert project.refresh().requests == requests


def test_title_matches_come_in_all_together(start):
    named, titled = volume("conf/x/x2020", 2020, 20), volume("conf/atc/atc2020", 2020, 5, dois=False)
    project = list_papers(start(named + titled), named + titled)
    for day in range(2):
        project.fake.openalex.budget = 25
        assert project.refresh().waiting == 5
        assert project.refresh().requests == 0
        assert counts(project.assemble()) == true_counts(named) | {one.title: None for one in titled}, day
        project.wait()
    project.fake.openalex.budget = 25
    report = project.refresh()
    assert (report.waiting, report.requests) == (0, 3)  # four known ids, one search, its id
    assert counts(project.assemble()) == true_counts(named + titled)


def test_later_title_searches_hold_the_whole_refresh(start):
    papers = volume("conf/x/x2020", 2020, 20) + volume("conf/atc/atc2020", 2020, 1, dois=False)
    new = volume("conf/x/x2021", 2021, 20) + volume("conf/atc/atc2021", 2021, 2, dois=False)
    project = list_papers(start(papers + new), papers)
    project.refresh()
    list_papers(project, papers + new).wait(365)
    project.fake.openalex.budget = 15
    with pytest.raises(BudgetSpentError, match="42 of 43"):
        project.refresh()
    assert counts(project.assemble()) == true_counts(papers)


def test_one_empty_batch_in_a_large_domain_is_asked_for_again(start):
    papers = volume("conf/x/x2020", 2020, 100) + volume("conf/x/x2021", 2021, 5)
    project = list_papers(start(papers), papers)
    project.refresh()
    project.wait()
    project.fake.openalex.script(PASS, NOTHING)
    with pytest.raises(TransientError, match="many papers of X 2021"):
        project.refresh()
    assert project.refresh().requests == 1


def test_a_new_year_waits_for_its_citations(start):
    project = start(small_field(range(2020, 2023), size=4), years=(2020, 2021))
    project.harvest_all()
    project.refresh()
    before = project.assemble()
    project.configure(years=(2020, 2022))
    project.harvest(2022)
    held = project.assemble()
    assert held.papers.equals(before.papers) and held.rows_read == before.rows_read
    assert held.notes == ["Left out until their citations are fetched: ALPHA 2022, BETA 2022."]
    assert project.refresh().requests == 1
    assert project.assemble().papers.citations.count() == 24


@pytest.mark.parametrize(
    "fault", [NOTHING, Reply({"meta": {"count": 50}, "results": []}), Reply("{}"), 503], ids=repr
)
def test_a_bad_batch_degrades_nothing(start, fault):
    papers = volume("conf/x/x2020", 2020, 150)
    project = list_papers(start(papers), papers)
    project.refresh()
    before = counts(project.assemble())
    project.wait()
    cite_all_again(papers)
    project.fake.openalex.script(PASS, fault)
    with pytest.raises(TransientError):
        project.refresh()
    assert counts(project.assemble()) == before
    project.refresh()
    assert counts(project.assemble()) == true_counts(papers)


def test_a_lost_paper_keeps_its_count_but_zeroed_counts_are_refused(start):
    papers = [paper(name, cited_in={2022: 10}) for name in "abcd"]
    project = list_papers(start(papers), papers)
    project.refresh()
    project.wait()
    project.fake.serve(papers[1:])
    assert "keep their last counts" in project.refresh().notes[0]
    project.wait()
    project.fake.serve([replace(one, cited_in={}) for one in papers])
    with pytest.raises(TransientError, match="earlier counts stay"):
        project.refresh()
    assert set(counts(project.assemble()).values()) == {10}


def test_a_day_of_empty_searches_is_not_remembered(start):
    papers = [paper("a", doi="")]
    project = list_papers(start(papers), papers)
    project.fake.openalex.script(NOTHING)
    with pytest.raises(TransientError, match="none of the papers"):
        project.refresh()
    assert project.refresh().matched == 1


def test_a_change_of_source_replaces_all_counts_or_none(start):
    papers = [paper("a"), paper("b")]
    project = list_papers(start(papers), papers)
    project.refresh()
    list_papers(project, papers, "semanticscholar")
    project.fake.serve([replace(papers[0], cited_in={2022: 6})])
    project.fake.semanticscholar.script(PASS, 504)
    with pytest.raises(TransientError):
        project.refresh()
    assert project.assemble().citation_source == "openalex"
    project.refresh()
    corpus = project.assemble()
    assert (corpus.citation_source, corpus.dated_from) == ("semanticscholar", None)
    assert list(counts(corpus).values()) == [6, None]


def test_short_citation_lists_are_paged(start):
    papers = [paper(name, cited_in={2021: 20, 2023: 10}) for name in "abc"]
    papers.append(paper("famous", cited_in={2021: 10500}))
    project = list_papers(start(papers), papers, "semanticscholar")
    project.fake.semanticscholar.nested_limit = 40
    project.refresh()
    received = project.assemble().received.groupby("year").citations.sum().to_dict()
    assert received == {2021: 60 + 9999, 2023: 30, 2027: 501}
    paged = [request.path.split("/")[-2] for request in project.fake.semanticscholar.log if not request.body]
    assert paged == ["s2", "s3", *["s4"] * 10]


def test_empty_citation_lists_do_not_erase_the_dates(start):
    papers = [paper("a", cited_in={2021: 20})]
    project = list_papers(start(papers), papers, "semanticscholar")
    project.refresh()
    project.wait()
    project.fake.semanticscholar.script(PASS, Reply([{"citations": None}]), Reply({"data": []}))
    with pytest.raises(TransientError, match="dates far fewer"):
        project.refresh()
    assert project.assemble().received.year.tolist() == [2021]


def test_recorded_openalex_replies(start):
    project = start([])
    with OpenAlex(project.fake.openalex.url, project.config.services) as client:
        project.fake.openalex.script(
            *[sample("openalex_works_list.json")] * 2, sample("openalex_404.html", 404)
        )
        assert client.match("Augmenting Large Language Models with Chemistry Tools.", 2024) == "W4396723768"
        batch, single = client.works(["doi:10.1/none", "doi:10.1038/s42256-024-00832-8", "doi:10.1/a,b"])
    unknown, work = batch.values()
    assert (work.citations, work.yearly, len(work.references)) == (236, [143, 77, 11], 57)
    assert unknown is None and single == {"doi:10.1/a,b": None}


def test_recorded_semantic_scholar_replies(start):
    project = start([])
    fake = project.fake.semanticscholar
    with SemanticScholar(fake.url, project.config.services) as client:
        fake.script(sample("s2_match_200.json"), sample("s2_match_404.json", 404))
        assert client.match("mining association rules between", 1993) is None
        assert client.match("no such title", 1993) is None
        fake.script(sample("s2_batch_with_null.json"))
        assert next(client.works(["id:a", "id:b", "id:c", "id:d"])) == {"id:a": None}
        assert list(client.works(["doi:10.1/unknown"])) == [{"doi:10.1/unknown": None}]
        fake.script(sample("s2_batch_with_null.json"), sample("s2_bad_field_400.json", 400))
        with pytest.raises(TransientError, match="4 of 2"):
            list(client.works(["id:a", "id:b"]))
        with pytest.raises(RefusedError, match="unsupported fields"):
            list(client.works(["id:a"]))
