"""What every citation service provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

from rttp_graph.sources.identity import normalise_title
from rttp_graph.sources.web import Service

# A handle names a work to a service: "doi:10.1145/1" or, after a title match, "id:W123".
DOI, ID = "doi:", "id:"
MOST_HANDLES = 500


@dataclass(frozen=True)
class Work:
    id: str
    citations: int
    years: list[int] = field(default_factory=list)
    yearly: list[int] = field(default_factory=list)
    """Citations received in each of `years`"""
    references: list[str] = field(default_factory=list)
    citers: list[str] = field(default_factory=list)
    abstract: str = ""


Answers = dict[str, Work | None]
"""By handle. None means that the service has no such work."""


class CitationSource(Service, ABC):
    method = ""
    """How the yearly counts come about"""

    @abstractmethod
    def works(self, handles: list[str]) -> Iterator[Answers]:
        """Answer up to MOST_HANDLES, in parts, so that the caller keeps what came before a failure."""

    @abstractmethod
    def match(self, title: str, year: int) -> str | None:
        """The id of the one work with this title and year."""

    @abstractmethod
    def ping(self) -> None:
        """The cheapest request that shows the service and the key to work."""


def is_same_paper(title: str, year: int, found_title: str | None, found_year: int | None) -> bool:
    """Services date a paper by its preprint or its printing, a year off. Short titles get no such leeway."""
    leeway = 1 if len(title.split()) > 4 else 0
    if found_title is None or found_year is None or abs(found_year - year) > leeway:
        return False
    return normalise_title(found_title) == normalise_title(title)
