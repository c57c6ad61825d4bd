"""How DBLP's streams ("conf/sigmod") and contents pages ("conf/sigmod/sigmod2022") map to editions."""

import re
from typing import NamedTuple

# Venues whose stream is not "conf/" and their name in lower case.
STREAM_OF = {
    "ASE": "conf/kbse",
    "ATC": "conf/usenix",
    "FSE": "conf/sigsoft",
    "NeurIPS": "conf/nips",
    "USENIX Security": "conf/uss",
}
NAME_OF = {stream: name for name, stream in STREAM_OF.items()}

PACMMOD, PVLDB = "journals/pacmmod", "journals/pvldb"
SIGMOD, PODS, VLDB = "conf/sigmod", "conf/pods", "conf/vldb"
JOURNAL_OF = {SIGMOD: PACMMOD, PODS: PACMMOD, VLDB: PVLDB}

# Issue number -> the conference, and how many years after the volume's own it is held.
PACMMOD_FIRST_VOLUME = {1: (SIGMOD, 0), 2: (SIGMOD, 0), 3: (SIGMOD, 1), 4: (SIGMOD, 1)}
PACMMOD_ISSUES = {1: (SIGMOD, 0), 2: (PODS, 0), 3: (SIGMOD, 0), 4: (SIGMOD, 1), 5: (PODS, 1), 6: (SIGMOD, 1)}

STREAM = r"(?:conf|journals)/[\w-]+"
TOC_IN_URL = re.compile(rf"\bdb/({STREAM}/[\w-]+)", re.ASCII)
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
NOT_A_PAPER = re.compile(r"front matter\.?$|PACMMOD\b.*\bEditorial\b", re.IGNORECASE)


class Edition(NamedTuple):
    stream: str
    year: int


def stream_of(toc: str) -> str:
    return "/".join(toc.split("/")[:2])


def last_part(key: str) -> str:
    return key.rpartition("/")[2]


def toc_in(url: str) -> str:
    match = TOC_IN_URL.search(url)
    return match[1] if match else ""


def year_in(text: str) -> int | None:
    match = YEAR.search(text)
    return int(match[0]) if match else None


def venue_name(stream: str, text: str = "") -> str:
    """The venue's usual name, in the mixed case that `text` gives it, if any ("PPoPP")."""
    short = last_part(stream)
    spelled = re.search(rf"\b{re.escape(short)}\b", text, re.IGNORECASE)
    return NAME_OF.get(stream) or (spelled[0] if spelled and not spelled[0].islower() else short.upper())


def edition_of(stream: str, toc: str, issue: str, year: int | None) -> Edition | None:
    """The edition that a record of `stream` on the page `toc` belongs to; None if that cannot be told."""
    slug = last_part(toc)
    number = re.search(r"(?<!\d)\d{1,2}$", slug)
    if stream == PVLDB and number:
        return Edition(VLDB, 2007 + int(number[0]))
    if stream == PACMMOD:
        issues = PACMMOD_FIRST_VOLUME if slug == "pacmmod1" else PACMMOD_ISSUES
        held = {str(number): held for number, held in issues.items()}.get(issue)
        return Edition(held[0], 2022 + int(number[0]) + held[1]) if number and held else None
    if stream.startswith("conf/"):
        # Proceedings can appear the year after the event; the page's name has the event's year.
        short_year = re.search(r"[a-z]([5-9]\d)(?:[a-z-]|$)", slug)
        year = year_in(slug) or year or (1900 + int(short_year[1]) if short_year else None)
    return Edition(stream, year) if year else None
