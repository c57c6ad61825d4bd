"""Tell a venue's main volumes from its workshops and companions."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rttp_graph.config import Venue
from rttp_graph.sources.dblp import streams

# "asplos2023-4" is a name, a year and a part; "sigmod2023c" has a suffix instead of a part.
SLUG = re.compile(r"(?P<name>.*?[a-z\d])-?(?:(?:19|20)\d\d|\d\d)(?:-\d+|(?P<suffix>-?[a-z][\w-]*))?", re.I)
SIDE_EVENT = re.compile(r"\b(?:workshops|companion|adjunct)\b", re.IGNORECASE)
MAIN_TRACK = re.compile(r"\b(?:general|main) (?:track|conference)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Volume:
    """The part of one contents page that belongs to one edition."""

    stream: str
    year: int
    toc: str
    booktitle: str = ""
    papers: int | None = None
    """As DBLP counts them, front matter included; the site's index does not say"""


def series_names(venue: Venue, volumes: Iterable[Volume] = ()) -> set[str]:
    """What the venue's own pages are called: its name, its stream's, or what most of its papers are under."""
    sizes: Counter[str] = Counter()
    for volume in volumes:
        slug = SLUG.fullmatch(streams.last_part(volume.toc))
        if slug and streams.stream_of(volume.toc) == venue.stream and "@" not in volume.booktitle:
            sizes[slug["name"]] += volume.papers or 1
    usual = [name for name, _ in sizes.most_common(1)]
    given = [venue.name, streams.venue_name(venue.stream), streams.last_part(venue.stream)]
    return {name.lower() for name in given + usual}


def is_main(toc: str, booktitle: str, names: set[str]) -> bool:
    if toc.startswith("journals/"):
        return True
    if SIDE_EVENT.search(booktitle):
        return False
    if not toc:  # a saved page that does not give its name
        return not re.search("@|workshop", booktitle, re.IGNORECASE)
    slug = SLUG.fullmatch(streams.last_part(toc))
    if not slug or slug["name"].lower() not in names:
        return False
    return not slug["suffix"] or bool(MAIN_TRACK.search(booktitle))
