"""Read the papers and sessions of a DBLP contents page."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.sources.challenge import is_challenge
from rttp_graph.sources.dblp import streams
from rttp_graph.sources.dblp.markup import Heading, MarkupError, Outline, Record, outline
from rttp_graph.sources.dblp.streams import Edition, year_in

PAPER_COLUMNS = ["stream", "year", "record", "session", "title", "doi"]
ISSUE_HEADING = re.compile(r"(?:Volume|Number|Issue|Supplement)s?\b(?:\s+\d|$)", re.IGNORECASE)
ISSUE_NUMBER = re.compile(r"\b(?:Number|Issue)s? (\d+)", re.IGNORECASE)
CONFERENCE_LABEL = re.compile(r"(?:ACM )?([A-Z]\w*[A-Z])(?: Conference)? ((?:19|20)\d\d)")


@dataclass(frozen=True)
class Page:
    toc: str
    title: str
    papers: pd.DataFrame
    """stream, year (together the edition), record (DBLP's key), session, title, doi"""


def read_page(path: Path | str) -> pd.DataFrame:
    """venue, year, session, title, doi of a saved page. Nested headings read "track >> session"."""
    page = load_page(Path(path))
    papers = page.papers
    if streams.stream_of(page.toc) == streams.PACMMOD:
        papers = papers[papers.stream != streams.PODS].reset_index(drop=True)
    venues = [streams.venue_name(stream, page.title) for stream in papers.stream]
    return papers.assign(venue=venues)[["venue", "year", "session", "title", "doi"]]


def load_page(path: Path) -> Page:
    try:
        return parse_page(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def parse_page(content: bytes, name: str) -> Page:
    if is_challenge(content):
        raise InputError(
            f"{name} is DBLP's bot check, not a contents page. "
            "Open the page in a browser, wait until the papers show, and save it again."
        )
    try:
        page = outline(content)
        return Page(page.toc, page.title, _papers(page))
    except MarkupError as error:
        raise InputError(
            f"{name} {error}. Save the DBLP contents page of one volume, such as "
            "https://dblp.org/db/conf/sigmod/sigmod2022.html, as HTML or XML."
        ) from None


def _papers(page: Outline) -> pd.DataFrame:
    stream = _stream(page)
    rows = []
    path: list[Heading] = []
    for item in page.items:
        if isinstance(item, Heading):
            path = [*(above for above in path if above.level < item.level), item]
        elif item.title and not streams.NOT_A_PAPER.match(item.title):
            headings = [heading.text for heading in path if heading.text]
            if stream.startswith("journals/"):
                edition, headings = _journal_section(stream, page, headings, item)
            elif year := year_in(page.title):
                edition = Edition(stream, year)
            else:
                edition = streams.edition_of(stream, page.toc, "", item.year)
            if edition is None:
                raise MarkupError(f"does not say which year {item.title!r} belongs to")
            rows.append((*edition, item.key, " >> ".join(headings), item.title, item.doi))
    if not rows:
        raise MarkupError("lists no papers")
    return pd.DataFrame(rows, columns=PAPER_COLUMNS)


def _stream(page: Outline) -> str:
    """Author pages and search results list records too, but of many streams and with no year on top."""
    if page.toc.endswith("/index"):
        raise MarkupError("is a venue's index, not a DBLP contents page")
    if page.toc:
        return streams.stream_of(page.toc)
    keys = [item.key for item in page.items if isinstance(item, Record)]
    found = Counter(streams.stream_of(key) for key in keys if re.match(streams.STREAM + "/", key))
    names_a_volume = year_in(page.title) or re.search(r"\bVolume \d", page.title)
    if not names_a_volume or not found or max(found.values()) < 0.9 * len(keys):
        raise MarkupError("is not a DBLP contents page")
    return found.most_common(1)[0][0]


def _journal_section(
    stream: str, page: Outline, headings: list[str], record: Record
) -> tuple[Edition | None, list[str]]:
    """Issues and conference labels say which edition a paper is in. Only other headings are sessions."""
    issue = " ".join(filter(ISSUE_HEADING.match, headings))
    sessions = [
        text for text in headings if not (ISSUE_HEADING.match(text) or CONFERENCE_LABEL.fullmatch(text))
    ]
    label = next(filter(None, map(CONFERENCE_LABEL.fullmatch, headings)), None)
    if label and streams.JOURNAL_OF.get(conference := f"conf/{label[1].lower()}") == stream:
        return Edition(conference, int(label[2])), sessions
    number, volume = ISSUE_NUMBER.search(issue), re.search(r"\bVolume (\d+)", page.title)
    toc = page.toc or streams.last_part(stream) + (volume[1] if volume else "")
    year = record.year or year_in(issue) or year_in(page.title)
    return streams.edition_of(stream, toc, number[1] if number else "", year), sessions
