import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rttp_graph.settings import Settings
from rttp_graph.sources.identity import build_corpus
from rttp_graph.topics.corrections import Corrections
from rttp_graph.topics.headings import clean_title, describe_sessions, names_no_research
from rttp_graph.topics.kinds import is_front_matter
from rttp_graph.topics.words import singular, split_words, synonym_replacer

SUBJECTS = [
    *("Panel Data", "Panel Studies", "Short Text", "Search Sessions", "Session Types", "Speech", "3D"),
    *("Web 2.0", "Industry 4.0", "5G", "5G Networks", "Diabetes Type 2", "World War II", "Solar Panels"),
    *("Tutorial Dialogue", "Topic Modeling", "Program Analysis", "Oral Health", "Special Education", "I/O"),
    *("C++", "Eye Tracking", "Long-Term Memory", "Resource Allocation", "Best Response Dynamics", "信息检索"),
]


def sessions_of(headings, titles=None):
    titles = titles or [f"Paper {number}" for number in range(len(headings))]
    return build_corpus(pd.DataFrame({"venue": "CONF", "year": 2020, "session": headings, "title": titles}))


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("Session 3a: Cache Design II", "Cache Design"),
        ("Session III B: Modeling", "Modeling"),
        ("Session IV-A: Scheduling", "Scheduling"),
        ("Session 3D: Time Series", "Time Series"),
        ("Session 4 Compilers", "Compilers"),
        ("2. Compilers", "Compilers"),
        ("Research 1: Query Processing 1 -- sponsored by Acme", "Query Processing"),
        ("Research Session 13- Crowdsourcing", "Crowdsourcing"),
        ("KM track - social networks (2)", "Social networks"),
        ("Research Track >> Session 2: Graphs", "Graphs"),
        ("Interconnect Networks - Part II", "Interconnect Networks"),
        ("On-Chip Networks-I", "On-Chip Networks"),
        ("Data mining/session:\nclick models", "Data mining: click models"),
        ("Layout Algorithms (Full+Short)", "Layout Algorithms"),
        ("Maps| (Rooms 105/106 combined)", "Maps"),
        ("Topic 14: Multimedia IR", "Multimedia IR"),
        ("Databases poster session", "Databases"),
    ],
)
def test_a_title_keeps_only_the_subject(heading, title):
    assert clean_title(heading) == title
    assert not names_no_research(heading)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_subject_made_of_format_words_or_numbers_survives(subject):
    assert clean_title(subject) == clean_title(f"Session 7: {subject}") == subject
    assert not names_no_research(subject)


@pytest.mark.parametrize(
    "heading",
    [
        *(
            "Short Papers",
            "Session 3",
            "Session 3D",
            "Best Papers",
            "Best Paper Award",
            "Demo B",
            "Potpourri",
        ),
        *("Poster session 2: IR track", "Friday, April 24, 2009", "Workshop Papers", "Developers' track"),
    ],
)
def test_a_catch_all_has_no_title_but_is_research(heading):
    assert clean_title(heading) == ""
    assert not names_no_research(heading)


@pytest.mark.parametrize(
    "heading",
    [
        *("Keynote II", "Keynote: The Future of Caches", "Panel", "Panel: Is AI Over?", "Tutorial on Graphs"),
        *(
            "Session 24 - Tutorials",
            "CIKM'22 Workshops",
            "Doctoral Consortium",
            "Front Matter",
            "Salton Award",
        ),
    ],
)
def test_talks_and_front_matter_are_not_research(heading):
    assert names_no_research(heading)


def test_front_matter_is_known_by_its_title():
    front = ["Preface.", "Message from the General Chairs", "Keynote: Data", "3rd Workshop on Books"]
    papers = ["Panel data models", "Editorial bias in news", "Tutorial generation", "A workshop on wheels"]
    assert is_front_matter(pd.Series(front + papers)).tolist() == [True] * 4 + [False] * 4


def test_a_track_prefix_goes_but_a_subject_prefix_stays():
    headings = ["VAST: Text", "VAST: Maps", "XML: Querying", "XML: Storage"]
    corpus = sessions_of(headings, ["Word clouds", "Cartograms", "Twigs in XML", "Compressing XML"])
    titles = describe_sessions(corpus, Settings()).title
    assert set(titles) == {"Text", "Maps", "XML: Querying", "XML: Storage"}


def test_the_papers_method_takes_words_from_the_raw_heading():
    corpus = sessions_of(["Session 2: The Design of Caches and caches"])
    assert describe_sessions(corpus, Settings()).words[0] == ["caches", "design"]
    assert describe_sessions(corpus, Settings(method="paper")).words[0] == [
        "2",
        "caches",
        "design",
        "session",
    ]


def test_synonyms_replace_whole_words_and_acronyms_keep_their_case():
    corrections = Corrections(synonyms={"IT": "information technology"})
    described = describe_sessions(sessions_of(["IT as it is in ITALY"]), Settings(), corrections)
    assert described.title[0] == "information technology as it is in ITALY"
    assert synonym_replacer({"graph": "graph data"})("Graph and graph data") == "graph data and graph data"


def test_words():
    assert split_words("I/O in C++, Web 2.0 and read/write") == [
        *("i/o", "in", "c++", "web", "2.0", "and", "read", "write")
    ]
    pairs = [("cache", "caches"), ("query", "queries"), ("mesh", "meshes"), ("class", "classes")]
    assert all(singular(one) == singular(many) for one, many in pairs)


@given(st.text() | st.lists(st.sampled_from([*SUBJECTS, "Session", "2", ":", "-", "(", ")"])).map(" ".join))
def test_any_heading_gives_a_tidy_title(heading):
    title = clean_title(heading)
    assert title == title.strip()
    assert "\n" not in title
    assert names_no_research(heading) in (True, False)


def test_describing_sessions_imports_no_model_library():
    check = "import sys, rttp_graph.topics.headings; sys.exit(bool({'torch', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
