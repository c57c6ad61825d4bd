"""Files as people save them give the clean file's corpus, or a message that names the cause."""

import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rttp_graph.errors import InputError
from rttp_graph.sources import listing, table_files
from rttp_graph.sources.tables import corpus_from_frames, read_corpus
from tests.shared_data import shared_path

HEADER = ["venue", "year", "session", "title", "doi", "citations"]
ROWS = [
    ["ICDE", "2019", "Joins; Sorting", 'Gödel, "Escher" – Bach', "10.1000/A.1", "1234"],
    ["ICDE", "2019", "Two\nlines", "NULL", "10.1000/a.2", "0"],
    ["ICDE", "2020", "", "=SUM(A1)", "", ""],
    ["VLDB", "2020", "Graphs", "1984", "10.1000/a.4", "7"],
]


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def changed(row, column, value):
    rows = [HEADER, *map(list, ROWS)]
    rows[row + 1][HEADER.index(column)] = value
    return as_text(rows)


@pytest.fixture
def read(tmp_path):
    def read_file(content, name="papers.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus([tmp_path / name])

    return read_file


CLEAN = as_text([HEADER, *ROWS])
SAVED_FORMS = {
    "semicolons": as_text([HEADER, *ROWS], delimiter=";"),
    "tabs": as_text([HEADER, *ROWS], delimiter="\t"),
    "quoted": as_text([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "header spelling": as_text(
        [[" Venue", "YEAR ", "Session", "Paper Title", "DOI", "Citation_Count"], *ROWS]
    ),
    "title above": as_text([["Our papers; by venue, year"], [], HEADER, *ROWS]),
    "separator hint": "sep=;\n" + as_text([HEADER, *ROWS], delimiter=";"),
    "empty rows": as_text([HEADER, [], ROWS[0], [""] * 6, *ROWS[1:], []]),
    "another session column": as_text([["session_title", *HEADER], *(["x", *row] for row in ROWS)]),
    "repeated header": as_text([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "reversed": as_text([row[::-1] for row in [HEADER, *ROWS[::-1]]]),
    "short row": as_text([HEADER, *ROWS[:2], ROWS[2][:4], ROWS[3]]),
    "float year": changed(0, "year", "2019.0"),
    "iso date": changed(0, "year", "2019-04-08"),
    "local date": changed(0, "year", "08.04.2019"),
    "grouped count": changed(0, "citations", "1,234"),
    "spaced count": changed(0, "citations", "1\u00a0234"),
    "decimal comma": changed(3, "citations", "7,0"),
    "unknown count": changed(2, "citations", "N/A"),
    "unknown doi": changed(2, "doi", "n/a"),
    "page for a doi": changed(2, "doi", "https://example.org/paper"),
    "doi as url": changed(0, "doi", "HTTPS://DOI.ORG/10.1000%2Fa.1"),
    "doi prefix": changed(0, "doi", "doi: 10.1000/a.1"),
    "exponent": changed(0, "citations", "1.234E+03"),
    "wide digits": changed(0, "citations", "１２３４"),
    "wide venue": changed(0, "venue", "ＩＣＤＥ."),
    "venue case": changed(0, "venue", " icde"),
}


def test_a_clean_file_is_read_exactly(read):
    papers = read(CLEAN).papers.set_index("title")
    assert papers.loc['Gödel, "Escher" – Bach', ["venue", "year", "doi", "citations"]].tolist() == [
        *("ICDE", 2019, "10.1000/a.1", 1234)
    ]
    assert papers.loc["NULL", ["session", "citations"]].tolist() == ["Two\nlines", 0]
    assert pd.isna(papers.citations["=SUM(A1)"])
    assert len(papers) == 4


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_same_corpus(read, form):
    pd.testing.assert_frame_equal(read(SAVED_FORMS[form]).papers, read(CLEAN).papers)


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "xlsx", "frame"])
def test_every_format_gives_the_same_corpus(read, tmp_path, suffix):
    frame = pd.read_csv(io.StringIO(CLEAN), keep_default_na=False, na_values=[""])
    path = tmp_path / f"other.{suffix}"
    if suffix == "parquet":
        frame.to_parquet(path)
    elif suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif suffix == "xlsx":
        with pd.ExcelWriter(path, engine="openpyxl") as book:
            pd.DataFrame({"About this file": []}).to_excel(book, sheet_name="Notes")
            frame.to_excel(book, sheet_name="Data", startrow=2, index=False)
            book.sheets["Data"]["D6"].data_type = "s"
            book.sheets["Data"].merge_cells("A4:A6")
    corpus = corpus_from_frames(frame) if suffix == "frame" else read_corpus([path])
    pd.testing.assert_frame_equal(corpus.papers, read(CLEAN).papers)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed(3, "year", "twenty"), "row 5, column year: 'twenty' is not a year"),
        (changed(3, "year", "2019/2020"), "row 5, column year"),
        (changed(3, "year", "2919"), "row 5, column year"),
        (changed(3, "year", "n/a"), "row 5, column year"),
        (changed(0, "title", " "), "row 2, column title: the cell is empty. Fill it in"),
        (changed(0, "title", "x" * 5001), "row 2, column title.*longer than the limit"),
        (changed(1, "citations", "-3"), "row 3, column citations: '-3' is not a count"),
        (changed(1, "citations", "2.5"), "row 3, column citations"),
        (changed(1, "citations", "1.234"), "row 3, column citations: '1.234' is ambiguous"),
        (changed(1, "citations", "9" * 400), "row 3, column citations.*above the limit"),
        (changed(1, "doi", "pending"), "row 3, column doi: 'pending' is not a DOI"),
        (CLEAN + "ICDE,2020,S,Fast, cheap,10.1000/x,3\n", "row 6: 7 cells under a header of 6"),
        (CLEAN + 'ICDE,2020,S,"Unclosed,,\n', "row 6: a quoted cell is not closed"),
        (CLEAN.replace("title", "name"), "no column named title"),
        (CLEAN.replace("citations", "citatons"), "'citatons' looks like 'citations'"),
        (CLEAN.replace("session", "title"), "two columns are both 'title'"),
        ("", "is empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_wrong_file_names_its_place_and_cause(read, content, message):
    with pytest.raises(InputError, match=rf"papers\.csv.*{message}"):
        read(content)


@pytest.mark.parametrize("name", ["papers.xlsx", "papers.parquet", "papers.jsonl", "papers.pdf"])
def test_a_file_that_is_not_what_its_name_says_is_refused(read, name):
    with pytest.raises(InputError, match=name):
        read(CLEAN, name)


@pytest.mark.parametrize("line", ["[1]", "{", '{"venue": "V", "year": 2020, "title": "\\ud800"}'])
def test_a_wrong_json_line_is_named(read, line):
    with pytest.raises(InputError, match="row 2: not a valid JSON object"):
        read("\n" + line, "papers.jsonl")


def test_limits_refuse_large_files(read, monkeypatch):
    monkeypatch.setattr(table_files, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="limit of 3 rows"):
        read(CLEAN)
    monkeypatch.setattr(listing, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read(CLEAN)


def test_a_folder_gives_its_papers_and_citations(tmp_path):
    (tmp_path / "Papers.CSV").write_text(CLEAN)
    (tmp_path / "citations.jsonl").write_text(
        json.dumps({"citing_doi": "10.1000/a.4", "cited_doi": "10.1000/A.1"})
    )
    (tmp_path / "budget.csv").write_text("a,b\n")
    corpus = read_corpus([tmp_path])
    assert corpus.links.to_numpy().tolist() == [["10.1000/a.4", "10.1000/a.1", 2020]]
    assert "budget.csv was not read" in corpus.notes[0]
    (tmp_path / "papers.tsv").write_text(CLEAN)
    with pytest.raises(InputError, match="copies of one table"):
        read_corpus([tmp_path])


@pytest.mark.parametrize("name", ["architecture", "databases", "visualization", "web"])
def test_real_corpora_survive_a_spreadsheet(read, name):
    path = shared_path(f"corpora/{name}/papers.csv")
    frame = pd.read_csv(path, keep_default_na=False, na_values=[""])
    saved = frame.assign(
        venue=frame.venue.mask(frame.index % 5 == 0, frame.venue.str.title()),
        year=frame.year.astype(float),
        doi=frame.doi.map(lambda doi: f"https://doi.org/{doi.upper()}", na_action="ignore"),
        citations=frame.citations.map("{:,.0f}".format, na_action="ignore").astype(object).fillna("n/a"),
    ).rename(columns=str.upper)
    content = "Exported papers\r\n\r\n" + saved[::-1].to_csv(sep=";", index=False, lineterminator="\r\n")
    pd.testing.assert_frame_equal(read(content.encode("utf-8-sig")).papers, read_corpus([path]).papers)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    at=st.integers(0, len(CLEAN)),
    cut=st.integers(0, 12),
    noise=st.binary(max_size=4) | st.text(',;"\n\r.-0٣e'),
)
def test_any_damage_gives_a_corpus_or_an_input_error(read, at, cut, noise):
    content = CLEAN.encode()
    try:
        papers = read(
            content[:at] + (noise if isinstance(noise, bytes) else noise.encode()) + content[at + cut :]
        ).papers
    except InputError as error:
        assert "papers.csv" in str(error)
    else:
        assert papers.key.is_unique
        assert not (papers.citations < 0).any()


def test_a_parquet_index_is_read_as_a_column(read):
    saved = pd.DataFrame(ROWS, columns=HEADER).set_index("doi").to_parquet()
    pd.testing.assert_frame_equal(read(saved, "papers.parquet").papers, read(CLEAN).papers)


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_parquet_file_gives_a_corpus_or_an_input_error(read, random):
    content = bytearray(pd.DataFrame(ROWS, columns=HEADER).to_parquet())
    content[random.randrange(len(content))] = random.randrange(256)
    try:
        papers = read(bytes(content), "papers.parquet").papers
    except InputError as error:
        assert "papers.parquet" in str(error)
    else:
        assert papers.key.is_unique
