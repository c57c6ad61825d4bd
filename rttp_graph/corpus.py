"""A domain's papers and citations as clean tables: what every source produces and every stage reads."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.keys import is_in
from rttp_graph.settings import Measure

# With counts for fewer papers than this, citation shares would describe those few, not the field.
MIN_COUNTED_SHARE = 0.25


@dataclass(frozen=True)
class Corpus:
    """Tables are sorted by their first columns and have a range index, so row order never matters.

    Absent text is "", and an unknown number is NaN.
    """

    papers: pd.DataFrame
    """key, venue, year, session (the heading as given), session_key, title, doi, abstract, citations"""
    links: pd.DataFrame
    """citing, cited (keys of papers in this corpus), year (when the citation was made)"""
    received: pd.DataFrame
    """key, year, citations: dated citations, from inside or outside the corpus; maybe a part of all"""
    dated_from: int | None = None
    """`received` sums to a true running total only from this year on; None means from the start"""
    citation_source: str = ""
    counted_on: str = ""
    """The ISO date of the counts, where known"""
    synthetic: bool = False
    rows_read: int = 0
    duplicates: int = 0
    dangling_links: int = 0
    """Links with an end outside the corpus, which the graph cannot hold"""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def sessions(self) -> pd.DataFrame:
        """key, venue, year, heading, papers (their number)"""
        grouped = self.papers[self.papers.session_key != ""].groupby("session_key", sort=True)
        sessions = grouped.agg(
            venue=("venue", "first"),
            year=("year", "first"),
            heading=("session", "first"),
            papers=("key", "size"),
        )
        return sessions.rename_axis("key").reset_index()

    @cached_property
    def editions(self) -> pd.DataFrame:
        """venue, year, papers, papers_counted, papers_in_sessions"""
        grouped = self.papers.assign(in_session=self.papers.session != "").groupby(
            ["venue", "year"], as_index=False
        )
        return grouped.agg(
            papers=("key", "size"),
            papers_counted=("citations", "count"),
            papers_in_sessions=("in_session", "sum"),
        )

    def measure(self, wanted: Measure | None = None) -> Measure:
        """What popularity counts: the user's choice, else citations where enough of them are known."""
        counts = self.papers.citations
        if wanted == "citations" and not counts.sum() > 0:
            raise InputError("This corpus has no citation counts. Add them, or measure by papers.")
        enough = counts.notna().mean() >= MIN_COUNTED_SHARE and counts.sum() > 0
        return wanted or ("citations" if enough else "papers")

    def through(self, year: int) -> "Corpus":
        """Papers and links up to `year`. The `citations` column keeps today's counts."""
        papers = self.papers[self.papers.year <= year].reset_index(drop=True)
        links, received = self.links, self.received
        links = links[(links.year <= year) & is_in(links.citing, papers.key) & is_in(links.cited, papers.key)]
        received = received[(received.year <= year) & is_in(received.key, papers.key)]
        return replace(
            self, papers=papers, links=links.reset_index(drop=True), received=received.reset_index(drop=True)
        )

    def is_dated_at(self, year: int) -> bool:
        return len(self.received) > 0 and (self.dated_from is None or self.dated_from <= year)

    def known_at(self, year: int) -> "Corpus":
        """The corpus at the end of `year`. Unless `is_dated_at(year)`, its counts hold hindsight."""
        past = self.through(year)
        if not self.is_dated_at(year):
            return past
        totals = past.papers.key.map(past.received.groupby("key").citations.sum()).fillna(0.0)
        papers = past.papers.assign(citations=totals.where(past.papers.citations.notna()).astype(float))
        return replace(past, papers=papers, counted_on=f"{year}-12-31")

    def remarks(self, measure: Measure) -> list[str]:
        """What a reader of the results should know about this input."""
        unknown, total = int(self.papers.citations.isna().sum()), len(self.papers)
        lack = "This corpus has no citation counts. " if unknown == total else ""
        remarks = {
            "This corpus is synthetic: its venues, papers and trends are generated.": self.synthetic,
            f"{lack}Scores and shares count papers, not citations.": measure == "papers",
            f"{unknown:,} of {total:,} papers have no known citation count.": 0 < unknown < total,
            "Citation counts come from the citation links.": self.citation_source == "links",
            f"Duplicate rows, counted once: {self.duplicates:,}.": self.duplicates,
            f"Links that leave the corpus, not in the graph: {self.dangling_links:,}.": self.dangling_links,
        }
        return [remark for remark, applies in remarks.items() if applies] + self.notes
