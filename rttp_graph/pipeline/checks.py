"""Checks on a run, for when nobody is watching it. Each returns what is wrong, if anything."""

import pandas as pd

from rttp_graph.corpus import MIN_COUNTED_SHARE, Corpus
from rttp_graph.graph.load import edition_keys
from rttp_graph.graph.reader import Reader
from rttp_graph.pipeline.guards import FEW

SHRINKAGE = 0.1
COVERAGE_DROP = 0.2
JUMP = 1.5
BASELINES = ("mey", "ewma", "last-year")


def _editions_then_and_now(reader: Reader, corpus: Corpus) -> pd.DataFrame:
    held = reader.node_table("Edition", ["venue", "year", "papers", "papers_counted"]).infer_objects()
    now = corpus.editions.set_index(edition_keys(corpus.editions))[["papers", "papers_counted"]].set_axis(
        ["papers_now", "counted_now"], axis=1
    )
    return held.join(now, on="key").fillna({"papers_now": 0})


def shrunken_editions(reader: Reader, corpus: Corpus) -> list[str]:
    editions = _editions_then_and_now(reader, corpus)
    return [
        f"{row.venue} {row.year} had {row.papers} papers and now has {row.papers_now:.0f}."
        for row in editions.itertuples()
        if row.papers - row.papers_now > max(FEW, SHRINKAGE * row.papers)
    ]


def poor_coverage(reader: Reader, corpus: Corpus, has_service: bool) -> list[str]:
    """Editions whose counts were known and no longer are; and a citation service that knows too little."""
    faults = [
        f"{row.venue} {row.year} had {row.papers_counted} known counts and now has {row.counted_now:.0f}."
        for row in _editions_then_and_now(reader, corpus).dropna().itertuples()
        if min(row.papers_counted, row.papers_now) - row.counted_now > max(FEW, COVERAGE_DROP * row.papers)
    ]
    if has_service and (known := corpus.papers.citations.notna().mean()) < MIN_COUNTED_SHARE:
        faults.append(f"The citation service knows only {known:.0%} of the papers.")
    return faults


def unwritten_rows(corpus: Corpus, held: dict[str, int]) -> list[str]:
    """`held` is the graph's census."""
    expected = {
        "papers": corpus.rows_read - corpus.duplicates,
        "sessions": len(corpus.sessions),
        "appearances": len(corpus.papers) + int(corpus.sessions.papers.sum()),
    }
    return [
        f"{rows:,} {name} were read and {held[name]:,} written."
        for name, rows in expected.items()
        if rows != held[name]
    ]


def dangling_links(corpus: Corpus, held: dict[str, int]) -> list[str]:
    """Links to and from other fields are normal. Links that all miss the corpus mean a wrong file."""
    if held["links"] != len(corpus.links):
        return [f"{len(corpus.links):,} links were read and {held['links']:,} written."]
    if (
        corpus.dangling_links
        and corpus.links.empty
        and corpus.received.empty
        and corpus.citation_source != "links"
    ):
        return [f"None of the {corpus.dangling_links:,} links names a paper of this domain."]
    return []


def discontinuities(corpus: Corpus) -> list[str]:
    """Missing years, and jumps in the number of papers: the signs of a half-loaded year."""
    papers = corpus.papers.groupby("year").size()
    faults = []
    for (before, then), (year, now) in zip(papers.items(), papers.iloc[1:].items(), strict=False):
        if year > before + 1:
            faults.append(f"There are no papers between {before} and {year}.")
        elif max(now / then, then / now) > JUMP:
            faults.append(f"{before} has {then:,} papers and {year} has {now:,}.")
    return faults


def lost_to_baselines(reader: Reader, model: str) -> list[str]:
    errors = reader.node_table("ModelSkill", ["rmse"]).set_index("key").rmse.dropna()
    return [
        f"On past years, {model} erred by {errors[model]:.4f} and {baseline} by {errors[baseline]:.4f}."
        for baseline in BASELINES
        if model in errors and baseline in errors and errors[baseline] < errors[model]
    ]
