"""The contents pages that a user saved for a domain, and how they join the harvested editions."""

from pathlib import Path

import pandas as pd
from upath import UPath

from rttp_graph.config import DomainConfig
from rttp_graph.errors import InputError
from rttp_graph.sources.dblp import streams
from rttp_graph.sources.dblp.editions import stack
from rttp_graph.sources.dblp.pages import PAPER_COLUMNS, load_page
from rttp_graph.sources.dblp.volumes import is_main, series_names
from rttp_graph.sources.listing import PAGE_SUFFIXES
from rttp_graph.storage import read_table, write_table

COLUMNS = [*PAPER_COLUMNS, "file", "toc", "page_title"]


def saved_pages(domain: DomainConfig) -> list[Path]:
    files = sorted(domain.pages_folder.glob("[!.]*"))
    return [path for path in files if path.suffix.lower() in PAGE_SUFFIXES and path.is_file()]


def store_pages(domain: DomainConfig, store: UPath) -> tuple[pd.DataFrame, list[str]]:
    """The saved pages' papers, and notes on unreadable pages.

    A copy stays in the store. It serves workers that lack the folder, and stands in for a page that a bad
    download has overwritten.
    """
    path = store / "pages.parquet"
    stored = read_table(path) if path.exists() else pd.DataFrame(columns=COLUMNS)
    if not domain.pages_folder.is_dir():
        return stored, []
    frames, notes = [], []
    for file in saved_pages(domain):
        try:
            page = load_page(file)
            frames.append(page.papers.assign(file=file.name, toc=page.toc, page_title=page.title))
        except InputError as error:
            frames.append(stored[stored.file == file.name])
            notes.append(
                f"{'Kept the earlier copy of' if len(frames[-1]) else 'Left out'} a saved page: {error}"
            )
    rows = stack(frames, COLUMNS)
    if rows.to_numpy().tolist() != stored.to_numpy().tolist():
        write_table(path, rows)
    return rows, notes


def pages_in_scope(
    domain: DomainConfig, pages: pd.DataFrame, harvested: pd.DataFrame, years: list[int]
) -> tuple[pd.DataFrame, list[str]]:
    """Pages obey the same venues, years and workshop rule as the harvest."""
    if not domain.venues:
        return pages, []
    venues, records = {venue.stream: venue for venue in domain.venues}, set(harvested.record)
    kept = []
    for (stream, year, toc, title), rows in pages.groupby(["stream", "year", "toc", "page_title"]):
        venue = venues.get(stream)
        if rows.record.isin(records).mean() > 0.5 or (
            venue and year in years and venue.wants(toc, is_main(toc, title, series_names(venue)))
        ):
            kept.append(rows)
    used = stack(kept, COLUMNS)
    unused = sorted(set(pages.file) - set(used.file))
    return used, [f"{file} is not a main volume of this domain's venues and years." for file in unused]


def join_pages(domain: DomainConfig, harvested: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    """venue, year, session, title, doi: one row for each DBLP record.

    A page may be years old, so the harvest has the last word on everything but the session.
    """
    names = {venue.stream: venue.name for venue in domain.venues}
    spellings = " ".join(pages.page_title.unique())
    rows = stack([harvested, pages], PAPER_COLUMNS)
    identity = rows.record.where(rows.record != "", rows.index.astype(str))
    rows = rows.mask(rows == "").groupby(identity, sort=False).first().fillna("")
    names = {stream: streams.venue_name(stream, spellings) for stream in set(rows.stream)} | names
    return rows.assign(venue=rows.stream.map(names))[
        ["venue", "year", "session", "title", "doi"]
    ].reset_index(drop=True)
