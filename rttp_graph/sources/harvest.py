"""From a domain's configuration to its corpus. Steps share only `store`, the domain's folder in storage."""

from dataclasses import replace
from datetime import date

import pandas as pd
from upath import UPath

from rttp_graph.config import DomainConfig
from rttp_graph.config.schema import utc_today
from rttp_graph.corpus import Corpus
from rttp_graph.errors import InputError
from rttp_graph.sources.citations.refresh import CitationReport, Refresh, can_resume, open_source
from rttp_graph.sources.citations.snapshot import coverage, read_snapshot, with_citations
from rttp_graph.sources.dblp import editions, saved, streams
from rttp_graph.sources.dblp.editions import YearReport
from rttp_graph.sources.dblp.saved import saved_pages, store_pages
from rttp_graph.sources.dblp.site import page_url
from rttp_graph.sources.tables import read_corpus

__all__ = [
    "CitationReport",
    "YearReport",
    "assemble",
    "citations_can_resume",
    "coverage",
    "harvest_year",
    "missing_sessions",
    "refresh_citations",
    "saved_pages",
    "store_pages",
]


def harvest_year(domain: DomainConfig, year: int, store: UPath, today: date | None = None) -> YearReport:
    """Fetch the year's new and changed volumes. On any error, the store keeps what it had."""
    if year not in domain.years(today):
        return YearReport(year, notes=[f"{year} is not among the years that this domain harvests."])
    return editions.fetch_year(domain, year, store, today or utc_today())


def refresh_citations(domain: DomainConfig, store: UPath, today: date | None = None) -> CitationReport:
    """Count the citations of all years' papers. On any error, the published counts stay as they were."""
    source = domain.citation_source
    if source is None:
        return CitationReport(notes=["This domain names no citation service."])
    papers = _uncounted_corpus(domain, store, today).papers
    with open_source(source, domain.services) as client:
        return Refresh(papers, source, client, store, today or utc_today()).run()


def citations_can_resume(domain: DomainConfig, store: UPath, today: date | None = None) -> bool:
    """Whether a refresh stopped midway, and today's budget is not known to be spent. No network."""
    source = domain.citation_source
    return source is not None and can_resume(source, domain.services, store, today or utc_today())


def assemble(domain: DomainConfig, store: UPath, today: date | None = None) -> Corpus:
    """Harvested editions, saved pages, the domain's own files and the published citations. No network."""
    corpus = _uncounted_corpus(domain, store, today)
    if domain.citation_source is None:
        return corpus
    snapshot = read_snapshot(store)
    if snapshot is None or snapshot.works.keys().isdisjoint(corpus.papers.key):
        return _noted(corpus, f"Citations from {domain.citation_source} are not fetched yet.")
    if snapshot.source != domain.citation_source:
        corpus = _noted(
            corpus, f"Citations stay {snapshot.source}'s until {domain.citation_source}'s are whole."
        )
    return with_citations(corpus, snapshot)


def missing_sessions(domain: DomainConfig, store: UPath, today: date | None = None) -> pd.DataFrame:
    """venue, year, url, save_to: the harvested volumes whose contents page nobody has read yet."""
    harvested, _ = editions.read_editions(domain, store, domain.years(today))
    on_a_page = set(store_pages(domain, store)[0].record)
    names = {venue.stream: venue.name for venue in domain.venues}
    rows = [
        (
            names[stream],
            year,
            page_url(domain.services.dblp, toc),
            str(domain.pages_folder / f"{streams.last_part(toc)}.html"),
        )
        for (stream, year, toc), papers in harvested.groupby(["stream", "year", "toc"])
        if toc.startswith("conf/")
        and not (papers.page_read.any() or papers.session.ne("").any() or papers.record.isin(on_a_page).any())
    ]
    return pd.DataFrame(sorted(rows), columns=["venue", "year", "url", "save_to"])


def _uncounted_corpus(domain: DomainConfig, store: UPath, today: date | None) -> Corpus:
    years = domain.years(today)
    harvested, absent = editions.read_editions(domain, store, years)
    pages, unreadable = store_pages(domain, store)
    pages, unused = saved.pages_in_scope(domain, pages, harvested, years)
    papers = saved.join_pages(domain, harvested, pages)
    if papers.empty and not domain.paths:
        remedy = f"Harvest it, or save DBLP contents pages in {domain.pages_folder}."
        raise InputError(
            " ".join([f"The domain {domain.name!r} has no papers yet. {remedy}", *unreadable, *unused])
        )
    return _noted(read_corpus(domain.paths, papers if len(papers) else None), *unreadable, *unused, *absent)


def _noted(corpus: Corpus, *notes: str) -> Corpus:
    return replace(corpus, notes=[*corpus.notes, *notes])
