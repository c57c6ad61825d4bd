"""Decide which rows are the same paper, and build a `Corpus` from typed rows."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus

DOI_PREFIX = re.compile(r"^(?:(?:https?://)?(?:[\w.-]*doi\.[\w.]+|dl\.acm\.org/doi(?:/abs)?)/|doi[:\s]\s*)+")
# In Indic and South-East Asian scripts and in kana, a combining mark makes another word.
NOT_A_LETTER = re.compile(r"[^\w+#\u0900-\u109f\u3099\u309a]+|_")


def normalise_dois(dois: pd.Series) -> pd.Series:
    """Bare and in lower case, however they were written."""
    dois = dois.astype("string[pyarrow]").fillna("").str.strip().str.lower()
    dressed = ~dois.str.startswith("10.") & (dois != "")
    if dressed.any():
        dois[dressed] = dois[dressed].map(lambda doi: DOI_PREFIX.sub("", unquote(doi).lower()))
    return dois


def normalise_title(title: str) -> str:
    """Without case, accents, spaces and punctuation; "C++" and "C#" stay distinct from "C"."""
    return NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", title).casefold()) or title


def build_corpus(papers: pd.DataFrame, links: pd.DataFrame | None = None) -> Corpus:
    """Count each paper once and join links to papers.

    `papers` has venue, year, title, and optionally session, doi, abstract and citations.
    `links` has citing_doi, cited_doi, and optionally citing_year.
    """
    rows = _tidy(papers)
    rows["key"] = _paper_keys(rows)
    unique = _merge_duplicates(rows)
    unique["session_key"] = _session_keys(unique)
    inner, received, dangling, counts = _join_links(unique, links)
    source = "table" if unique.citations.notna().any() else ""
    if not source and len(counts):
        # Links name papers by DOI, so a paper without one is unknown, not uncited.
        unique["citations"] = counts.reindex(unique.index, fill_value=0).where(unique.doi != "").astype(float)
        source = "links"
    columns = ["key", "venue", "year", "session", "session_key", "title", "doi", "abstract", "citations"]
    return Corpus(
        papers=unique[columns],
        links=inner,
        received=received,
        citation_source=source,
        rows_read=len(rows),
        duplicates=len(rows) - len(unique),
        dangling_links=dangling,
    )


def _tidy(papers: pd.DataFrame) -> pd.DataFrame:
    given = papers.reindex(columns=["venue", "year", "session", "title", "doi", "abstract", "citations"])
    rows = given.reset_index(drop=True).astype({"year": "int64", "citations": "float64"})
    for column in ("venue", "session", "title", "abstract", "doi"):
        text = rows[column].astype("string[pyarrow]").fillna("")
        text = text.str.replace("\r\n", "\n", regex=False)
        accented = text.str.contains(r"[^\x00-\x7f]")
        if accented.any():
            text[accented] = text[accented].str.normalize("NFC")
        rows[column] = text.str.strip().astype(str)
    rows["doi"] = normalise_dois(rows.doi).astype(str)
    rows["venue"] = _commonest_spelling(rows.venue)
    return rows


def _commonest_spelling(venues: pd.Series) -> pd.Series:
    counts = venues.value_counts()
    chosen: dict[str, str] = {}
    spelling = {}
    for name in sorted(counts.index, key=lambda name: (-counts[name], name)):
        words = " ".join(unicodedata.normalize("NFKC", name).split()).rstrip(".,;") or name
        spelling[name] = chosen.setdefault(words.casefold(), words)
    return venues.map(spelling).astype(str)


def _digests(venues: pd.Series, years: pd.Series, texts: Iterable[str]) -> list[str]:
    return [
        hashlib.blake2b(f"{venue.casefold()}\0{year}\0{text}".encode(), digest_size=10).hexdigest()
        for venue, year, text in zip(venues.tolist(), years.tolist(), texts, strict=True)
    ]


def _paper_keys(rows: pd.DataFrame) -> pd.Series:
    """The DOI; else that of the one row with the same venue, year and title; else a digest of those."""
    lacks_doi = rows.doi == ""
    if not lacks_doi.any():
        return rows.doi
    titles = map(normalise_title, rows.title.tolist())
    digests = pd.Series(_digests(rows.venue, rows.year, titles), index=rows.index)
    named = pd.DataFrame({"digest": digests, "doi": rows.doi})[~lacks_doi].drop_duplicates()
    sole_doi = named.drop_duplicates("digest", keep=False).set_index("digest").doi
    return rows.doi.mask(lacks_doi, digests.map(sole_doi).astype(object).fillna(digests)).astype(str)


def _merge_duplicates(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the row that has a session, and the fullest values, whatever the order of the rows."""
    repeated = rows.key.duplicated(keep=False)
    twins = rows[repeated].assign(lacks_session=lambda twin: twin.session == "")
    twins = twins.sort_values(["key", "lacks_session", "year", "venue", "session", "title"])
    fullest = {name: twins.groupby("key")[name].transform("max") for name in ("doi", "abstract", "citations")}
    merged = twins.assign(**fullest).drop_duplicates("key").drop(columns="lacks_session")
    return pd.concat([rows[~repeated], merged]).sort_values("key", ignore_index=True)


def _session_keys(papers: pd.DataFrame) -> pd.Series:
    identity = ["venue", "year", "session"]
    sessions = papers.loc[papers.session != "", identity].drop_duplicates()
    sessions["session_key"] = _digests(sessions.venue, sessions.year, sessions.session.tolist())
    return papers[identity].merge(sessions, how="left").session_key.astype(object).fillna("").astype(str)


def _join_links(
    papers: pd.DataFrame, links: pd.DataFrame | None
) -> tuple[pd.DataFrame, pd.DataFrame, int, pd.Series]:
    """Links inside the corpus, dated citations, the number of dangling links, and each paper's count."""
    given = (pd.DataFrame() if links is None else links).reindex(
        columns=["citing_doi", "cited_doi", "citing_year"]
    )
    # Papers are numbered in their own order, and DOIs from outside the corpus after them.
    ends = [
        papers.key.astype("string[pyarrow]"),
        normalise_dois(given.citing_doi),
        normalise_dois(given.cited_doi),
    ]
    _, citing, cited = np.split(pd.concat(ends).factorize()[0], [len(papers), len(papers) + len(given)])
    pairs = pd.DataFrame(
        {"citing": citing, "cited": cited, "year": given.citing_year.to_numpy(float, na_value=np.nan)}
    )
    pairs = pairs[citing != cited].groupby(["citing", "cited"], as_index=False).year.min()
    pairs["year"] = pairs.year.fillna(pairs.citing.map(papers.year))
    incoming = pairs[pairs.cited < len(papers)]
    inner = incoming[incoming.citing < len(papers)]
    # Running totals are true only if every citation has a date.
    dated = incoming if incoming.year.notna().all() else incoming.iloc[:0]
    received = dated.groupby(["cited", "year"]).size().reset_index(name="citations")

    def with_keys(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        keys = {column: papers.key.array.take(table[column].to_numpy()) for column in columns}
        return table.assign(**keys).astype({"year": "int64"}).reset_index(drop=True)

    return (
        with_keys(inner, "citing", "cited"),
        with_keys(received, "cited").rename(columns={"cited": "key"}),
        len(pairs) - len(inner),
        incoming.cited.value_counts(),
    )
