"""Editions from DBLP's endpoint, its site and saved pages."""

import shutil
import uuid
from dataclasses import replace

import pytest
from upath import UPath

from rttp_graph.config import load_config
from rttp_graph.errors import InputError, TransientError
from rttp_graph.sources import harvest
from rttp_graph.sources.errors import BlockedError
from tests.shared_data import shared_path
from tests.sources.fake_data import Paper, small_field, volume
from tests.sources.fake_services import CHALLENGE, CUT, DROP, PASS, Reply, small_domain

EMPTY = Reply({"results": {"bindings": []}, "meta": {"result-size-total": 0}})


@pytest.fixture
def project(start):
    return start(small_field(range(2020, 2024), size=10))


def sizes(corpus):
    return corpus.papers.groupby(["venue", "year"]).size().to_dict()


def paths(fake):
    return [request.path for request in fake.log]


def test_the_small_domain_runs_from_its_configuration(tmp_path):
    with small_domain(tmp_path, years=range(2021, 2024), size=5) as fake:
        domain, store = load_config(fake.config_path).domain("small"), UPath(f"memory://{uuid.uuid4().hex}")
        for year in domain.years():
            harvest.harvest_year(domain, year, store)
        fake.save_page("conf/beta/beta2022", domain.pages_folder)
        harvest.refresh_citations(domain, store)
    papers = harvest.assemble(domain, store).papers
    main = [paper for paper in fake.papers if "side" not in paper.toc]
    assert dict(zip(papers.doi, papers.citations, strict=True)) == {one.doi: one.citations for one in main}
    assert papers.session.ne("").sum() == 5


def test_a_bot_check_leaves_the_endpoint_and_is_never_stored(project):
    reports = project.harvest_all()
    assert (reports[0].papers, reports[0].skipped) == (20, ["conf/alpha/side2020"])
    assert reports[0].used == reports[0].fetched == ["conf/alpha/alpha2020", "conf/beta/beta2020"]
    assert "bot check" in reports[0].notes[0] and "Save the contents pages" in reports[0].notes[0]
    assert paths(project.fake.site) == ["/robots.txt", "/db/conf/alpha/alpha2020.html"]
    assert sum(report.requests for report in reports) == project.fake.requests == 7
    assert b"anubis" not in project.stored_bytes()
    corpus = project.assemble()
    assert len(corpus.papers) == 60 and corpus.sessions.empty


def test_robots_txt_keeps_every_request_from_the_site(project):
    project.fake.site.state = "disallow"
    assert "robots.txt" in project.harvest_all()[0].notes[0]
    assert paths(project.fake.site) == ["/robots.txt"]


@pytest.mark.parametrize("status", [200, 202, 500])
def test_a_blocked_endpoint_is_not_retried_and_erases_nothing(project, status):
    project.configure(retries=3)
    project.harvest_all()
    before = project.assemble().papers
    project.wait()
    project.fake.sparql.log.clear()
    project.fake.sparql.script(Reply(CHALLENGE, status))
    for _ in range(2):
        with pytest.raises(BlockedError, match=r"bot check.*Save the contents pages.*table") as raised:
            project.harvest(2020)
    assert not isinstance(raised.value, TransientError)
    assert paths(project.fake.sparql) == ["/robots.txt", "/sparql"]
    assert project.assemble().papers.equals(before)


def test_the_endpoint_obeys_its_robots_txt(project, clock):
    project.fake.sparql.robots += "Crawl-delay: 10\n"
    project.harvest_all()
    assert clock.slept == [10] * 4
    project.wait()
    project.fake.sparql.robots = "User-agent: *\nDisallow: /\n"
    with pytest.raises(BlockedError, match=r"robots\.txt"):
        project.harvest(2020)


def test_an_open_site_gives_sessions_and_upgrades_earlier_editions(project, clock):
    project.harvest_all()
    project.wait()
    project.fake.site.state = "open"
    project.fake.site.robots += "Crawl-delay: 4\n"
    project.harvest_all()
    papers = project.assemble().papers
    expected = {
        one.doi: one.session for one in project.fake.papers if "side" not in one.toc and one.year < 2023
    }
    assert dict(zip(papers.doi, papers.session, strict=True)) == expected
    assert project.missing().empty and clock.slept == [4] * 6


@pytest.mark.parametrize("robots, index", [("Disallow: /*.xml", "index.html"), ("Allow: /", "index.xml")])
def test_the_site_finds_volumes_when_the_endpoint_is_down(project, robots, index):
    project.fake.site.state, project.fake.site.robots = "open", f"User-agent: *\n{robots}\n"
    project.fake.sparql.script(503)
    report = project.harvest(2021)
    assert (report.papers, report.skipped) == (20, ["conf/alpha/side2021"])
    assert [path for path in paths(project.fake.site) if "index" in path] == [
        f"/db/conf/{name}/{index}" for name in ("alpha", "beta")
    ]


@pytest.mark.parametrize("fault", [503, 404, CUT, Reply("<html><body>Maintenance</body></html>")])
def test_a_failing_site_costs_only_the_sessions(project, fault):
    project.fake.site.state = "open"
    project.fake.site.script(fault)
    assert project.harvest(2020).papers == 20
    assert project.harvest(2020).requests == 0
    project.wait()
    assert "conf/alpha/alpha2020" in project.harvest(2020).fetched
    assert project.missing().empty


def test_only_new_and_changed_volumes_are_fetched(project):
    project.harvest_all()
    assert sum(report.requests for report in project.harvest_all()) == 0
    project.wait(30)
    late = Paper("conf/beta/late", "conf/beta/beta2021", 2021, "A late addition.")
    project.fake.serve([*project.fake.papers, late])
    project.configure(years=(2020, 2023))
    assert [report.fetched for report in project.harvest_all()] == [
        [],
        ["conf/beta/beta2021"],
        [],
        ["conf/alpha/alpha2023", "conf/beta/beta2023"],
    ]
    assert sizes(project.assemble())["BETA", 2021] == 11
    assert project.harvest(2027).requests == 0


def test_truncated_results_are_paged(project):
    project.fake.sparql.most_rows = 7
    project.harvest_all()
    assert set(sizes(project.assemble()).values()) == {10}


@pytest.mark.parametrize(
    "faults",
    [[EMPTY], [PASS, EMPTY], [PASS, CUT], [PASS, DROP], [PASS, 500], [PASS, 429], [PASS, Reply("{}")]],
    ids=repr,
)
def test_a_failed_or_empty_reply_never_replaces_an_edition(project, faults):
    project.harvest_all()
    before = project.assemble().papers
    project.wait()
    project.fake.serve([*project.fake.papers, Paper("conf/beta/late", "conf/beta/beta2021", 2021, "Late.")])
    project.fake.sparql.script(*faults)
    with pytest.raises(TransientError):
        project.harvest(2021)
    assert project.assemble().papers.equals(before)
    assert project.harvest(2021).papers == 21


@pytest.mark.parametrize("left, kept", [(9, 9), (4, 10), (0, 10)])
def test_an_edition_may_lose_a_paper_but_not_collapse(project, left, kept):
    project.harvest_all()
    project.wait()
    gone = [paper for paper in project.fake.papers if paper.toc == "conf/beta/beta2021"][left:]
    project.fake.serve([paper for paper in project.fake.papers if paper not in gone])
    assert any("shrank from 10" in note for note in project.harvest(2021).notes) == (left == 4)
    assert sizes(project.assemble())["BETA", 2021] == kept
    assert project.harvest(2021).requests == 0


def test_a_new_venue_joins_all_years_at_once(project):
    project.configure(venues='["ALPHA"]', years=(2019, 2021))  # DBLP has nothing for 2019
    project.harvest_all()
    project.configure(years=(2019, 2021))
    project.harvest(2020)
    corpus = project.assemble()
    assert set(corpus.papers.venue) == {"ALPHA"}
    assert corpus.notes[0] == "BETA is left out until these years are harvested again: 2019, 2021."
    assert [report.fetched for report in project.harvest_all()] == [[], [], ["conf/beta/beta2021"]]
    assert len(project.assemble().papers) == 40


def test_a_workshop_can_be_a_venue(start):
    project = start(volume("conf/deem/deem2020", 2020, 3, "DEEM@SIGMOD"), venues='["DEEM"]')
    assert project.harvest(2020).papers == 3


def test_a_site_that_forbids_one_page_is_asked_for_no_other(project):
    project.fake.site.state = "open"
    project.fake.site.script(403)
    assert [report.papers for report in project.harvest_all()] == [20] * 3
    assert len(project.fake.site.log) == 2


def test_a_mistyped_venue_names_itself(project):
    project.configure(venues='["ALPHA", "BETTA"]')
    with pytest.raises(InputError, match="conf/betta for the venue BETTA"):
        project.harvest(2020)


def test_every_part_of_a_main_volume_is_found_and_side_volumes_stay_out(start):
    main = {f"conf/asplos/asplos2023-{part}": f"ASPLOS ({part})" for part in (1, 2, 3, 4)}
    main |= {"conf/usenix/usenix2023g": "USENIX ATC, General Track", "conf/kbse/ase2023": "ASE"}
    side = {
        "conf/asplos/asplos2023c": "ASPLOS Companion",
        "conf/asplos/asplos2023w": "ASPLOSW",
        "conf/asplos/asplos2023-5": "ASPLOS Workshops (5)",
        "conf/asplos/gpgpu2023": "GPGPU",
        "conf/usenix/usenix2023f": "USENIX ATC, FREENIX Track",
    }
    papers = [paper for toc, book in (main | side).items() for paper in volume(toc, 2023, 2, book)]
    papers += volume("conf/vee/vee2023", 2023, 30, "VEE", stream="conf/asplos")
    venues = '[{name = "ASPLOS"%s}, "ATC", {name = "Automated SE", stream = "conf/kbse"}]'
    project = start(papers, venues=venues % "", years=(2023, 2023))
    report = project.harvest(2023)
    assert (set(report.used), set(report.skipped)) == (set(main), {*side, "conf/vee/vee2023"})
    for options, count in [
        (", workshops = true", 46),
        (', include = ["gp*"], exclude = ["*-4"]', 8),
        ("", 8),
    ]:
        project.configure(venues=venues % options, years=(2023, 2023))
        project.harvest(2023)
        assert sizes(project.assemble()) == {
            ("ASPLOS", 2023): count,
            ("ATC", 2023): 2,
            ("Automated SE", 2023): 2,
        }


@pytest.mark.parametrize("through", ["endpoint", "site"])
def test_moves_into_journals_are_no_decline(start, through):
    papers = volume("conf/sigmod/sigmod2022", 2022, 8) + volume(
        "conf/sigmod/sigmod2023c", 2023, 5, "Companion"
    )
    for number, issues in [(1, "1234"), (2, "123456"), (3, "123")]:
        for issue in issues:
            size = 4 if number == 1 and issue < "3" else 7 if number > 1 and issue in "25" else 2
            papers += volume(f"journals/pacmmod/pacmmod{number}", 2022 + number, size, issue=issue)
    papers.append(
        replace(papers[-1], record="journals/pacmmod/e", doi="", title="PACMMOD V3, N3 (SIGMOD): Editorial.")
    )
    project = start(papers, venues='["SIGMOD"]', years=(2022, 2025))
    if through == "site":
        project.fake.site.state, project.fake.sparql.robots = "open", "User-agent: *\nDisallow: /\n"
    project.harvest_all()
    assert sizes(project.assemble()) == {("SIGMOD", year): 8 for year in range(2022, 2026)}


def test_pvldb_continues_vldb_and_a_journal_goes_by_its_years(start):
    papers = volume("conf/vldb/vldb2007", 2007, 4) + volume("conf/vldb/phd2008", 2008, 9, "PhD@VLDB")
    papers += volume("journals/pvldb/pvldb1", 2008, 4, issue="1")
    papers += volume("journals/pvldb/pvldb2", 2008, 1, issue="1") + volume(
        "journals/pvldb/pvldb2", 2009, 3, issue="2"
    )
    papers += volume("journals/tods/tods33", 2008, 2, issue="1")
    project = start(papers, venues='["VLDB", "journals/tods"]', years=(2007, 2009))
    project.harvest_all()
    assert sizes(project.assemble()) == {
        ("TODS", 2008): 2,
        **{("VLDB", year): 4 for year in (2007, 2008, 2009)},
    }
    assert project.missing().year.tolist() == [2007]


def test_a_saved_page_upgrades_its_edition_without_duplicates(project):
    project.harvest_all()
    missing = project.missing()
    assert len(missing) == 6
    assert missing.iloc[0].tolist() == [
        "ALPHA",
        2020,
        f"{project.fake.site.url}/db/conf/alpha/alpha2020.html",
        str(project.domain.pages_folder / "alpha2020.html"),
    ]
    page = project.fake.save_page("conf/alpha/alpha2020", project.domain.pages_folder)
    # An old copy, with titles and DOIs that DBLP has since corrected.
    page.write_text(page.read_text().replace("Scalable", "Scaleable").replace("10.5555", "10.9999"))
    shutil.copy(page, page.with_name("alpha2020 (1).htm"))
    requests = project.fake.requests
    papers = project.assemble().papers
    assert len(papers) == 60 and papers.session.ne("").sum() == 10
    assert papers.doi.str.startswith("10.5555").all()
    assert len(project.missing()) == 5 and len(harvest.saved_pages(project.domain)) == 2
    assert project.fake.requests == requests


def test_saved_sessions_survive_a_bad_download_and_reach_other_workers(project):
    project.harvest_all()
    page = project.fake.save_page("conf/alpha/alpha2020", project.domain.pages_folder)
    before = project.assemble().papers
    page.write_text(CHALLENGE)
    corpus = project.assemble()
    assert corpus.papers.equals(before) and "bot check" in corpus.notes[0]
    shutil.rmtree(page.parent)
    assert project.assemble().papers.equals(before)
    page.parent.mkdir()
    assert project.assemble().sessions.empty


def test_saved_pages_alone_make_a_domain_and_obey_its_scope(project):
    with pytest.raises(InputError, match="no papers yet"):
        project.assemble()
    for toc in ("alpha/alpha2020", "alpha/side2020", "beta/beta2023"):
        project.fake.save_page(f"conf/{toc}", project.domain.pages_folder)
    corpus = project.assemble()
    assert sizes(corpus) == {("ALPHA", 2020): 10}
    assert [note.split()[0] for note in corpus.notes[:2]] == ["beta2023.html", "side2020.html"]
    assert "Not harvested yet: 2020, 2021, 2022." in corpus.notes
    assert project.fake.requests == 0


def test_real_pages_in_every_markup_fill_a_domain(start):
    project = start([], venues='["ISCA", "ASPLOS", "SIGMOD"]', years=(1990, 2026))
    project.domain.pages_folder.mkdir(parents=True)
    for page in shared_path("dblp-pages").glob("*/*"):
        shutil.copy(page, project.domain.pages_folder)
    assert sizes(project.assemble()) == {
        ("ASPLOS", 1998): 28,
        ("ASPLOS", 2014): 52,
        ("ISCA", 1999): 26,
        ("ISCA", 2005): 45,
        ("ISCA", 2016): 58,
        ("SIGMOD", 2022): 222,
    }


def test_a_domain_of_local_files_touches_no_service(start, tmp_path):
    (tmp_path / "papers.csv").write_text("venue,year,title,citations\nX,2020,A paper,7\n")
    project = start([], venues="[]", more='paths = ["papers.csv"]')
    assert project.domain.years() == [] and project.missing().empty
    assert project.harvest(2020).requests == project.refresh().requests == project.fake.requests == 0
    corpus = project.assemble()
    assert (corpus.citation_source, corpus.papers.citations.tolist(), corpus.notes) == ("table", [7], [])
