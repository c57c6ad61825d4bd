"""The findings in sentences, for the page and the terminal."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from rttp_graph.report.findings import Findings

RECENT_YEARS = 8
COMPARED_YEARS = 3  # the first and the last of the recent years
LISTED_MOVERS = 5
MODEL_TITLES = {
    "epn": "EPN",
    "paper-epn": "EPN as published",
    "mey": "Five-year mean",
    "last-year": "Last year's share",
    "ewma": "Weighted mean",
    "adjusted-ewma": "Adjusted weighted mean",
}


def percent(share: float) -> str:
    return "–" if pd.isna(share) else f"{share:.1%}"


def chance(probability: float) -> str:
    """No forecast is certain."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def model_title(model: str) -> str:
    return MODEL_TITLES.get(model, model.upper())


def year_spans(years: Iterable[int]) -> str:
    """2001–2003, 2007"""
    known = set(years)
    starts = sorted(year for year in known if year - 1 not in known)
    ends = sorted(year for year in known if year + 1 not in known)
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True))


def forecast_sentence(findings: Findings, topic: Any) -> str:
    return (
        f"Forecast for {topic.year}: {percent(topic.share)} of {findings.measure} "
        f"(80% range {percent(topic.low)} to {percent(topic.high)}), rank {topic.rank} of "
        f"{len(findings.topics)}. The chance that it exceeds its recent level of "
        f"{percent(topic.base_share)} is {chance(topic.rise_chance)}."
    )


def trend_sentence(findings: Findings, topic: Any) -> str:
    """The verdict, then the plain counts that a reader can check it against."""
    years = findings.popularity[findings.popularity.topic_id == topic.topic_id].tail(RECENT_YEARS)
    verdict = "No lasting change stands out from chance."
    if topic.trend != "steady":
        moved = "shrinking" if topic.trend == "fading" else "growing"
        verdict = f"Its share has been {moved} by about {abs(topic.yearly_change):.0%} a year."
    span = min(COMPARED_YEARS, len(years) // 2)
    if not span:
        return verdict
    before, now = (
        f"{counted(part.papers.sum(), 'paper')} in {year_spans(part.year)} "
        f"({percent(part.paper_share.mean())} of a year's papers)"
        for part in (years.head(span), years.tail(span))
    )
    return f"{verdict} It had {before} and {now}."


def skill_sentences(findings: Findings) -> list[str]:
    own = findings.skill[findings.skill.model == findings.model]
    if own.empty:
        return ["There are too few years to test the model, so treat its ranges as rough."]
    row, best = next(own.itertuples()), next(findings.skill.itertuples())
    replay = (
        f"Replayed on {counted(row.origins, 'past year')} of these topics, the model's error was "
        f"{_compared(row.relative_rmse)} that of a five-year mean"
    )
    if best.model not in (row.model, "mey"):
        ratio = row.relative_rmse / best.relative_rmse
        replay += f", and {_compared(ratio)} the best baseline's ({model_title(best.model).lower()})"
    return [f"{replay}.", f"Its 80% ranges held the outcome {row.coverage:.0%} of the time."]


def _compared(ratio: float) -> str:
    gap = f"{abs(ratio - 1):.0%}"
    return "the same as" if gap == "0%" else f"{gap} {'below' if ratio < 1 else 'above'}"


def movers(findings: Findings, direction: int) -> tuple[list[Any], list[Any]]:
    """Topics with a trend up (1) or down (-1), fastest first; and steady ones that lean, to fill a list."""
    topics = findings.topics.assign(pace=findings.topics.yearly_change * direction)
    topics = topics[topics.pace > 0].sort_values("pace", ascending=False, kind="stable")
    sure, steady = topics[topics.trend != "steady"], topics[topics.trend == "steady"]
    # A small topic's pace is mostly noise, which shrinks with the root of its size.
    steady = steady.assign(lean=steady.pace * steady.base_share**0.5)
    leaning = steady.nlargest(max(LISTED_MOVERS - 1 - len(sure), 0), "lean")
    return list(sure.itertuples()), list(leaning.itertuples())


def gaps(findings: Findings) -> pd.DataFrame:
    """One row a venue: its papers, and the years that lack an edition, sessions or citation counts."""
    rows = [
        {
            "venue": venue,
            "papers": held.papers.sum(),
            "years": year_spans(range(held.year.min(), held.year.max() + 1)),
            "no_edition": year_spans({*range(held.year.min(), findings.data_through + 1)} - {*held.year}),
            "no_sessions": year_spans(held.year[held.papers_in_sessions == 0]),
            "no_counts": year_spans(held.year[held.papers_counted == 0]),
        }
        for venue, held in findings.editions.groupby("venue")
    ]
    return pd.DataFrame(rows)
