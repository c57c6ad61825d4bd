"""Fetch one year's editions into the store, and read them back."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

import pandas as pd
from upath import UPath

from rttp_graph.config import DomainConfig
from rttp_graph.errors import InputError, TransientError
from rttp_graph.sources.daily import DailyCache
from rttp_graph.sources.dblp import streams
from rttp_graph.sources.dblp.pages import PAPER_COLUMNS
from rttp_graph.sources.dblp.site import Site
from rttp_graph.sources.dblp.sparql import Sparql
from rttp_graph.sources.dblp.volumes import Volume, is_main, series_names
from rttp_graph.sources.errors import BlockedError, RefusedError
from rttp_graph.storage import read_table, write_table

# listed: the size that DBLP gave for the volume, or -1. page_read: its headings, if any, are in.
COLUMNS = [*PAPER_COLUMNS, "toc", "main", "listed", "page_read"]
# DBLP withdraws a record now and then. A larger loss is a fault.
SMALLEST_SHARE_KEPT = 0.9
UNAVAILABLE = (TransientError, RefusedError)


@dataclass
class YearReport:
    year: int
    papers: int = 0
    requests: int = 0
    used: list[str] = field(default_factory=list)
    """Contents pages, such as conf/asplos/asplos2023-4"""
    fetched: list[str] = field(default_factory=list)
    """Those of `used` that were new or had changed"""
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def year_path(store: UPath, year: int) -> UPath:
    return store / "editions" / f"{year}.parquet"


def read_year(store: UPath, year: int) -> pd.DataFrame:
    path = year_path(store, year)
    return read_table(path) if path.exists() else pd.DataFrame(columns=COLUMNS)


def asked_streams(rows: pd.DataFrame) -> set[str]:
    """The streams that a year was harvested for, whether or not they had a volume in it."""
    return set(rows.attrs.get("streams", []))


def read_editions(domain: DomainConfig, store: UPath, years: list[int]) -> tuple[pd.DataFrame, list[str]]:
    """The wanted papers, and notes. A venue joins all years at once, since a part would skew the shares."""
    stored = {year: read_year(store, year) for year in years}
    harvested = {year: rows for year, rows in stored.items() if asked_streams(rows)}
    papers, notes = wanted_rows(domain, stack(list(harvested.values()), COLUMNS)), []
    for venue in domain.venues:
        if behind := [
            str(year) for year, rows in harvested.items() if venue.stream not in asked_streams(rows)
        ]:
            papers = papers[papers.stream != venue.stream]
            notes.append(
                f"{venue.name} is left out until these years are harvested again: {', '.join(behind)}."
            )
    if absent := [str(year) for year in years if year not in harvested]:
        notes.append(f"Not harvested yet: {', '.join(absent)}.")
    return papers, notes


def stack(frames: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """Empty frames would turn the others' numbers into objects."""
    filled = [frame[columns] for frame in frames if len(frame)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=columns)


def wanted_rows(domain: DomainConfig, rows: pd.DataFrame) -> pd.DataFrame:
    """The store also keeps volumes that an earlier configuration asked for."""
    venues = {venue.stream: venue for venue in domain.venues}
    volumes = zip(rows.stream, rows.toc, rows.main, strict=True)
    return rows.loc[[stream in venues and venues[stream].wants(toc, main) for stream, toc, main in volumes]]


def fetch_year(domain: DomainConfig, year: int, store: UPath, today: date) -> YearReport:
    cache, services = DailyCache(store, today), domain.services
    with Sparql(services.sparql, services, cache) as sparql, Site(services.dblp, services, cache) as site:
        harvest = YearHarvest(domain, year, store, sparql, site)
        harvest.run()
        harvest.report.requests = sparql.requests + site.requests
    return harvest.report


class YearHarvest:
    """The year's file is replaced once, after every volume has arrived whole."""

    def __init__(self, domain: DomainConfig, year: int, store: UPath, sparql: Sparql, site: Site) -> None:
        self.domain, self.store, self.sparql, self.site = domain, store, sparql, site
        self.report = YearReport(year)
        rows = read_year(store, year)
        self.stored = dict(iter(rows.groupby(["stream", "toc"])))
        self.asked = asked_streams(rows)
        own = [venue.stream for venue in domain.venues]
        self.streams = sorted({*own, *(streams.JOURNAL_OF.get(stream, stream) for stream in own)})
        self.sparql_fault: Exception | None = None

    def run(self) -> None:
        year, report = self.report.year, self.report
        wanted = self._choose(self._discover())
        from_site = self._from_site([volume for volume in wanted if self._needs_page(volume)])
        rest = [volume for volume in wanted if volume not in from_site and self._has_changed(volume)]
        for volume, papers in (from_site | self._from_sparql(rest)).items():
            listed = -1 if volume.papers is None else volume.papers
            self._accept(
                volume,
                papers.assign(
                    toc=volume.toc, main=wanted[volume], listed=listed, page_read=volume in from_site
                ),
            )
        rows = stack(list(self.stored.values()), COLUMNS)
        asked = self.asked | {venue.stream for venue in self.domain.venues}
        if report.fetched or asked != self.asked:
            rows.attrs = {"streams": sorted(asked)}
            write_table(year_path(self.store, year), rows)
        used = wanted_rows(self.domain, rows)
        report.papers, report.used = len(used.drop_duplicates("record")), sorted(set(used.toc))
        if absent := [venue.name for venue in self.domain.venues if venue.stream not in set(used.stream)]:
            report.notes.append(f"DBLP lists no main volume of {', '.join(absent)} for {year}.")

    def _discover(self) -> list[Volume]:
        try:
            volumes = self.sparql.volumes(self.streams)
            if not volumes:
                raise TransientError(
                    f"{self.sparql.name} lists no volume of {', '.join(self.streams)}. "
                    "Check those streams on dblp.org, or try again later."
                )
            return volumes
        except UNAVAILABLE as fault:
            self.sparql_fault = fault
            with suppress(*UNAVAILABLE):
                volumes = self.site.volumes(self.streams)
                self.report.notes.append(f"Volumes come from the site's index. {fault}")
                return volumes
            raise

    def _choose(self, volumes: list[Volume]) -> dict[Volume, bool]:
        """This year's wanted volumes, and whether each is a main one."""
        wanted = {}
        for venue in self.domain.venues:
            own = [volume for volume in volumes if volume.stream == venue.stream]
            if not own and all(stream != venue.stream for stream, _ in self.stored):
                self.sparql.forget_volumes(self.streams)
                raise InputError(
                    f"DBLP has no stream {venue.stream} for the venue {venue.name}. Find its address on "
                    'dblp.org, and give it as in { name = "ATC", stream = "conf/usenix" }.'
                )
            names = series_names(venue, own)
            for volume in own:
                if volume.year == self.report.year:
                    main = is_main(volume.toc, volume.booktitle, names)
                    if venue.wants(volume.toc, main):
                        wanted[volume] = main
                    else:
                        self.report.skipped.append(volume.toc)
        return wanted

    def _has_changed(self, volume: Volume) -> bool:
        old = self.stored.get((volume.stream, volume.toc))
        return old is None or volume.papers not in (None, old.listed.iloc[0])

    def _needs_page(self, volume: Volume) -> bool:
        if volume.toc.startswith("journals/"):  # issues are no sessions
            return self.sparql_fault is not None and self._has_changed(volume)
        return self._has_changed(volume) or not self.stored[volume.stream, volume.toc].page_read.all()

    def _from_site(self, volumes: list[Volume]) -> dict[Volume, pd.DataFrame]:
        found = {}
        for volume in volumes:
            # While the endpoint works, a failing site or page is tried once a day, not on every run.
            failures = [f"failed {self.site.url}", f"failed {self.site.url} {volume.toc}"]
            if self.sparql_fault is None and any(map(self.site.cache.get, failures)):
                continue
            try:
                papers = self.site.papers(volume)
                if len(papers) < SMALLEST_SHARE_KEPT * (volume.papers or 0):
                    raise RefusedError(f"{self.site.name} shows only {len(papers)} papers of {volume.toc}.")
                found[volume] = papers
            except UNAVAILABLE as fault:
                if self.sparql_fault is not None and self._has_changed(volume):
                    raise
                self.report.notes.append(f"Papers come without sessions. {fault}")
                if isinstance(fault, BlockedError):
                    break
                self.site.cache.put(failures[0 if isinstance(fault, TransientError) else 1], True)
        return found

    def _from_sparql(self, volumes: list[Volume]) -> dict[Volume, pd.DataFrame]:
        try:
            return self.sparql.papers(volumes) if volumes else {}
        except TransientError:
            self.sparql.forget_volumes(self.streams)  # its counts may be what is out of date
            raise

    def _accept(self, volume: Volume, papers: pd.DataFrame) -> None:
        key = (volume.stream, volume.toc)
        old = self.stored.get(key, papers)
        if len(papers) < SMALLEST_SHARE_KEPT * len(old):
            self.report.notes.append(
                f"{volume.toc} shrank from {len(old)} papers to {len(papers)}, so the earlier list stays. "
                f"To accept the new one, delete editions/{volume.year}.parquet from the domain's storage."
            )
            papers = old.assign(
                listed=-1 if volume.papers is None else volume.papers,
                page_read=old.page_read | papers.page_read.any(),
            )
        elif papers.empty:
            return
        else:
            known = dict(zip(old.record, old.session, strict=True))
            sessions = zip(papers.record, papers.session, strict=True)
            papers = papers.assign(session=[session or known.get(record, "") for record, session in sessions])
        self.stored[key] = papers
        self.report.fetched.append(volume.toc)
