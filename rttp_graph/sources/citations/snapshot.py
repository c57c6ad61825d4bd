"""The published citations of a domain: one source, one round, every paper answered."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd
from upath import UPath

from rttp_graph.corpus import Corpus
from rttp_graph.keys import is_in
from rttp_graph.sources.citations.ledger import table_works, works_table
from rttp_graph.sources.citations.source import Answers, Work
from rttp_graph.storage import read_table, write_table

FILE = "citations/published.parquet"
# OpenAlex promises ten years of yearly counts, and has been seen to keep them from 2012.
PROMISED_YEARS, FIRST_YEARLY_COUNT = 10, 2012
# A year before the promised ones is covered if this share of the works cited by then has a count for it.
COVERED_SHARE = 0.05


@dataclass(frozen=True)
class Snapshot:
    source: str
    method: str
    counted_on: date
    works: Answers
    """By paper key"""


def read_snapshot(store: UPath) -> Snapshot | None:
    if not (store / FILE).exists():
        return None
    table = read_table(store / FILE)
    first = table.iloc[0]
    return Snapshot(
        first.source, first.method, date.fromisoformat(first.counted_on), table_works(table, "key")
    )


def write_snapshot(store: UPath, snapshot: Snapshot) -> None:
    origin = {"source": snapshot.source, "method": snapshot.method, "counted_on": str(snapshot.counted_on)}
    write_table(store / FILE, works_table(snapshot.works, "key").assign(**origin))


def coverage(papers: pd.DataFrame) -> pd.DataFrame:
    """venue, year, papers, matched, coverage. An uncited paper is matched; an unknown one is not."""
    editions = papers.groupby(["venue", "year"], as_index=False).citations.agg(papers="size", matched="count")
    return editions.assign(coverage=editions.matched / editions.papers)


def with_citations(corpus: Corpus, snapshot: Snapshot) -> Corpus:
    """The snapshot's counts replace all others, so that no series mixes sources."""
    corpus = _without_uncounted_editions(corpus, snapshot)
    papers = corpus.papers
    works = {key: work for key in papers.key if (work := snapshot.works.get(key))}
    published = dict(zip(papers.key, papers.year, strict=True))
    counted = papers.assign(
        citations=[float(works[key].citations) if key in works else np.nan for key in papers.key],
        abstract=[
            own or (works[key].abstract if key in works else "")
            for key, own in zip(papers.key, papers.abstract, strict=True)
        ],
    )
    now = snapshot.counted_on.year
    window = _window_start(works, published, now) if snapshot.source == "openalex" else None
    received = [row for key, work in works.items() for row in _dated(key, work, published[key], window, now)]
    given = corpus.links[is_in(corpus.links.citing, papers.key) & is_in(corpus.links.cited, papers.key)]
    links = {(citing, cited): published[citing] for citing, cited in _links(works)}
    links |= {(citing, cited): year for citing, cited, year in given.itertuples(index=False)}
    return replace(
        corpus,
        papers=counted,
        links=_table([(*pair, year) for pair, year in links.items()], citing=str, cited=str, year="int64"),
        received=_table(received, key=str, year="int64", citations="int64"),
        dated_from=window and window - 1,
        citation_source=snapshot.source,
        counted_on=str(snapshot.counted_on),
    )


def _without_uncounted_editions(corpus: Corpus, snapshot: Snapshot) -> Corpus:
    """An edition newer than the snapshot would look uncited beside the rest, so it waits for the next."""
    papers = corpus.papers
    asked = pd.Series(is_in(papers.key, pd.Index(snapshot.works)), papers.index)
    waiting = asked.groupby([papers.venue, papers.year]).transform("mean") < 0.5
    if not waiting.any():
        return corpus
    editions = sorted(set(zip(papers.venue[waiting], papers.year[waiting], strict=True)))
    names = ", ".join(f"{venue} {year}" for venue, year in editions)
    return replace(
        corpus,
        papers=papers[~waiting].reset_index(drop=True),
        rows_read=corpus.rows_read - int(waiting.sum()),
        notes=[*corpus.notes, f"Left out until their citations are fetched: {names}."],
    )


def _window_start(works: dict[str, Work], published: dict[str, int], now: int) -> int:
    """The first year for which an absent yearly count means zero, not unknown."""
    start = now - PROMISED_YEARS + 1
    while start > FIRST_YEARLY_COUNT:
        cited = [work for key, work in works.items() if published[key] < start and work.citations]
        if not cited or sum(start - 1 in work.years for work in cited) < COVERED_SHARE * len(cited):
            break
        start -= 1
    return start


def _dated(key: str, work: Work, published: int, window: int | None, now: int) -> list[tuple[str, int, int]]:
    yearly = {
        year: count for year, count in zip(work.years, work.yearly, strict=True) if year >= (window or 0)
    }
    if (undated := work.citations - sum(yearly.values())) > 0:
        # An old paper earned these before the window. A newer one's are only known to exist by now.
        year = window - 1 if window and published < window else now
        yearly[year] = yearly.get(year, 0) + undated
    return [(key, year, count) for year, count in yearly.items() if count]


def _links(works: dict[str, Work]) -> set[tuple[str, str]]:
    keys = {work.id: key for key, work in works.items()}
    pairs = {(key, keys[id]) for key, work in works.items() for id in work.references if id in keys}
    pairs |= {(keys[id], key) for key, work in works.items() for id in work.citers if id in keys}
    return {(citing, cited) for citing, cited in pairs if citing != cited}


def _table(rows: list[tuple], **types: type | str) -> pd.DataFrame:
    return pd.DataFrame(sorted(rows), columns=list(types)).astype(types)
