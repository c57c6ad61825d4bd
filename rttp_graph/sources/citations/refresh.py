"""Bring a domain's citations up to date, and publish them only when they are whole."""

import re
from dataclasses import dataclass, field
from datetime import date

import pandas as pd
from upath import UPath

from rttp_graph.config import Services
from rttp_graph.errors import TransientError
from rttp_graph.progress import track
from rttp_graph.sources.citations.ledger import Round, TitleMatches, is_open
from rttp_graph.sources.citations.openalex import OpenAlex
from rttp_graph.sources.citations.semanticscholar import SemanticScholar
from rttp_graph.sources.citations.snapshot import FILE, Snapshot, coverage, read_snapshot, write_snapshot
from rttp_graph.sources.citations.source import DOI, ID, MOST_HANDLES, Answers, CitationSource
from rttp_graph.sources.daily import DailyCache
from rttp_graph.sources.errors import BudgetSpentError

SOURCES: dict[str, type[OpenAlex | SemanticScholar]] = {
    "openalex": OpenAlex,
    "semanticscholar": SemanticScholar,
}
WELL_FORMED_DOI = re.compile(r"10\.[\d.]+/\S{1,300}")
# "Keynote" and "Panel" identify nothing.
SEARCHABLE_TITLE = re.compile(r"(?:\W*\w){12}")
# Title searches can take many days' budgets. Up to this share of papers, the rest do not wait for them.
LARGEST_SHARE_WAITING = 1 / 3
# Works get merged and counts corrected. Losing more than this share of either is a fault.
LARGEST_LOSS = 0.1


@dataclass
class CitationReport:
    source: str = ""
    counted_on: str = ""
    papers: int = 0
    matched: int = 0
    waiting: int = 0
    """Papers without a DOI that stay unknown until the title searches are all done"""
    requests: int = 0
    coverage: dict[str, float] = field(default_factory=dict)
    """The matched share of each edition, such as "SIGMOD 2022\""""
    notes: list[str] = field(default_factory=list)


def open_source(source: str, services: Services) -> CitationSource:
    return SOURCES[source](getattr(services, source), services)


def can_resume(source: str, services: Services, store: UPath, today: date) -> bool:
    with open_source(source, services) as client:
        return is_open(store / "citations" / source) and not DailyCache(store, today).get(_spent(client))


def _spent(client: CitationSource) -> str:
    """A key brings its own budget, so setting one resumes at once."""
    return f"spent {client.url} {client.has_key}"


class Refresh:
    def __init__(
        self, papers: pd.DataFrame, source: str, client: CitationSource, store: UPath, today: date
    ) -> None:
        self.papers, self.source, self.client, self.store = papers, source, client, store
        self.cache = DailyCache(store, today)
        folder = store / "citations" / source
        self.round, self.matches = Round(folder, today), TitleMatches(folder, today)
        self.published = read_snapshot(store)
        self.earlier = self.published.works if self.published and self.published.source == source else {}
        self.by_doi: dict[str, str] = {}
        self.by_title: dict[str, tuple[str, int]] = {}
        for key, doi, title, year in papers[["key", "doi", "title", "year"]].itertuples(index=False):
            if WELL_FORMED_DOI.fullmatch(doi):
                self.by_doi[key] = DOI + doi
            elif SEARCHABLE_TITLE.match(title):
                self.by_title[key] = (title, year)
        self.report = CitationReport(source, papers=len(papers))

    def run(self) -> CitationReport:
        try:
            self._fetch()
        except BudgetSpentError as error:
            self.cache.put(_spent(self.client), str(error))
            self._publish_without_titles(error)
        else:
            self._publish(self._handles(list(self.by_title)))
            self.round.end()
        self.report.requests = self.client.requests
        return self.report

    def _fetch(self) -> None:
        try:
            self._count(self._handles(list(self.by_title)))
            due = [
                key
                for key in self.by_title
                if self.matches.is_due(key, self.round.began) or self._is_gone(key)
            ]
            for key in track(due, "Matching titles"):
                self._check_budget()
                self.matches.add(key, self.client.match(*self.by_title[key]))
            self._count(self._handles(list(self.by_title)))
        finally:
            self.round.save()
            self.matches.save()

    def _check_budget(self) -> None:
        if reason := self.cache.get(_spent(self.client)):
            raise BudgetSpentError(reason)

    def _count(self, handles: dict[str, str]) -> None:
        missing = sorted(set(handles.values()) - self.round.answers.keys())
        for start in track(range(0, len(missing), MOST_HANDLES), "Counting citations"):
            self._check_budget()
            for answers in self.client.works(missing[start : start + MOST_HANDLES]):
                self.round.add(answers)

    def _is_gone(self, key: str) -> bool:
        """The work that this title matched has since been merged into another."""
        unanswered = self.round.answers.get(ID + self.matches.id_of(key), True) is None
        return unanswered and self.matches.is_from_before(key, self.round.began)

    def _handles(self, titled: list[str]) -> dict[str, str]:
        return self.by_doi | {key: ID + work for key in titled if (work := self.matches.id_of(key))}

    def _publish_without_titles(self, error: BudgetSpentError) -> None:
        """Title matches count all together or not at all: a part would favour the papers searched first."""
        waiting, published = len(self.by_title), self.published
        would_lose = published and (
            published.source != self.source or any(published.works.get(key) for key in self.by_title)
        )
        counted = all(handle in self.round.answers for handle in self.by_doi.values())
        if would_lose or not counted or waiting > LARGEST_SHARE_WAITING * len(self.papers):
            done = sum(handle in self.round.answers for handle in self.by_doi.values())
            done += sum(not self.matches.is_due(key, self.round.began) for key in self.by_title)
            total = len(self.by_doi) + len(self.by_title)
            raise BudgetSpentError(f"{error} So far {done:,} of {total:,} papers are looked up.") from None
        self._publish(self.by_doi)
        self.report.waiting = waiting
        self.report.notes.append(
            f"The citations of {waiting:,} papers without a DOI are still unknown. {error}"
        )

    def _publish(self, handles: dict[str, str]) -> None:
        works: Answers = dict.fromkeys(self.papers.key)
        claimed = set()
        for key, handle in handles.items():  # DOIs first: a work's citations count for one paper only
            if (work := self.round.answers[handle]) and work.id not in claimed:
                works[key] = work
                claimed.add(work.id)
        self._refuse_a_collapse(works)
        lost = {
            key: old
            for key, old in self.earlier.items()
            if old and not works.get(key, True) and old.id not in claimed
        }
        if lost:
            self.report.notes.append(
                f"{len(lost):,} papers that {self.client.name} no longer finds keep their last counts."
            )
        snapshot = Snapshot(self.source, self.client.method, self.round.began, works | lost)
        if snapshot != self.published:
            write_snapshot(self.store, snapshot)
        editions = coverage(
            self.papers.assign(citations=[1.0 if work else None for work in snapshot.works.values()])
        )
        self.report.counted_on, self.report.matched = str(snapshot.counted_on), int(editions.matched.sum())
        self.report.coverage = {
            f"{row.venue} {row.year}": float(row.coverage) for row in editions.itertuples()
        }

    def _refuse_a_collapse(self, works: Answers) -> None:
        """Empty or zeroed replies arrive with status 200 too."""
        pairs = [(old, new) for key, old in self.earlier.items() if old and (new := works.get(key))]
        remedy = f"The earlier counts stay. Try again later, or delete {FILE} from the domain's storage."
        fewer = sum(new.citations - (1 - LARGEST_LOSS) * old.citations for old, new in pairs) < 0
        if fewer or sum(sum(new.yearly) - sum(old.yearly) / 2 for old, new in pairs) < 0:
            self.round.start_over()
            raise TransientError(
                f"{self.client.name} counts or dates far fewer citations than before. {remedy}"
            )
        if not any(works.values()):
            fault = "found none of the papers. Check their DOIs and titles, or try again later."
        elif editions := self._lost_editions(works):
            fault = f"no longer finds many papers of {', '.join(editions)}. {remedy}"
        else:
            return
        self.round.forget_misses()
        self.matches.forget_todays_misses()
        raise TransientError(f"{self.client.name} {fault}")

    def _lost_editions(self, works: Answers) -> list[str]:
        """One empty batch is little of a domain, but much of an edition."""
        known = self.papers.loc[[bool(self.earlier.get(key)) for key in self.papers.key]]
        return [
            f"{venue} {year}"
            for (venue, year), keys in known.groupby(["venue", "year"]).key
            if sum(not works[key] for key in keys) > max(2, LARGEST_LOSS * len(keys))
        ]
