"""A generated corpus with planted trends, for the demo, tests and benchmarks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.sources.demo_topics import CATCH_ALL, ENDINGS, JOINTS, OPENINGS, TOPICS
from rttp_graph.sources.identity import build_corpus

PLANTED = {name: topic.trend for name, topic in TOPICS.items()}
YEARS = np.arange(2011, 2027)
# A topic's size against the average, in the first year and the last.
SIZES = {"rising": (0.35, 1.7), "fading": (2.0, 0.3), "steady": (1.0, 1.0), "emerging": (-2.0, 1.1)}
PAPERS_PER_EDITION = 120
PAPERS_PER_SESSION = 5
CATCH_ALL_SHARE = 0.15
LINKS_PER_PAPER = 5
LINKS_WITHIN_TOPIC = 0.8


def demo_corpus(papers: int = 6000, seed: int = 0) -> Corpus:
    return replace(build_corpus(*demo_tables(papers, seed)), synthetic=True, citation_source="synthetic")


def planted_topics(corpus: Corpus) -> pd.Series:
    """Each paper's true topic, which its invented DOI records."""
    numbers = corpus.papers.doi.str.split(".").str[2].astype(int)
    return numbers.map(dict(enumerate(TOPICS)))


def demo_tables(papers: int = 6000, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The papers and citations tables, as a user would bring them."""
    random = np.random.default_rng(seed)
    weights = _topic_weights()
    year_at, topic = np.divmod(np.sort(random.choice(weights.size, papers, p=weights.ravel())), len(TOPICS))
    year = YEARS[year_at]
    venues = max(1, round(papers / len(YEARS) / PAPERS_PER_EDITION))
    venue = random.integers(venues, size=papers)
    appeal = random.lognormal(sigma=0.9, size=papers)
    maturity = 1 - np.exp(-(YEARS[-1] - year + 0.3) / 4)
    dois = np.array([f"10.0000/synthetic.{t}.{n}" for n, t in enumerate(topic)], dtype=object)
    citing, cited = _links(year, topic, appeal, random)
    table = pd.DataFrame(
        {
            "venue": [f"Synthetic {number + 1}" for number in venue],
            "year": year,
            "session": _headings(pd.DataFrame({"venue": venue, "year": year, "topic": topic}), random),
            "title": _titles(topic, random),
            "doi": dois,
            "citations": random.poisson(25 * appeal * maturity) + np.bincount(cited, minlength=papers),
        }
    )
    return table, pd.DataFrame(
        {"citing_doi": dois[citing], "cited_doi": dois[cited], "citing_year": year[citing]}
    )


def _topic_weights() -> np.ndarray:
    """Years by topics. Steady topics keep their share; the others divide the rest."""
    trends, age = np.array(list(PLANTED.values())), YEARS - YEARS[-1]
    first, last = np.array([SIZES[trend] for trend in trends]).T
    weights = (first + np.outer(np.linspace(0, 1, len(YEARS)) ** 2, last - first)).clip(min=0)
    moving = trends != "steady"
    weights[:, moving] *= moving.sum() / weights[:, moving].sum(axis=1, keepdims=True)
    weights *= 1.03 ** age[:, None]
    return weights / weights.sum()


def _headings(papers: pd.DataFrame, random: np.random.Generator) -> list[str]:
    in_catch_all = random.random(len(papers)) < CATCH_ALL_SHARE
    part = papers.assign(apart=in_catch_all).groupby(["venue", "year", "topic", "apart"]).cumcount()
    sessions = papers.assign(part=part // PAPERS_PER_SESSION).groupby(["venue", "year", "topic", "part"])
    number = sessions.ngroup()
    wording = random.integers(3, size=sessions.ngroups)[number]
    in_edition = number - number.groupby([papers.venue, papers.year]).transform("min") + 1
    headings = [topic.headings for topic in TOPICS.values()]
    return [
        CATCH_ALL if apart else f"Session {position}: {headings[topic][choice]}"
        for apart, position, topic, choice in zip(
            in_catch_all, in_edition, papers.topic, wording, strict=True
        )
    ]


def _titles(topics: np.ndarray, random: np.random.Generator) -> list[str]:
    subjects = [topic.subjects for topic in TOPICS.values()]
    count = len(subjects[0])
    draws = random.integers(
        [len(OPENINGS), count, len(JOINTS), count - 1, len(ENDINGS)], size=(len(topics), 5)
    )
    return [
        f"{OPENINGS[opening]} {subjects[topic][first]} {JOINTS[joint]} "
        f"{subjects[topic][(first + 1 + step) % count]}{ENDINGS[ending]}"
        for topic, (opening, first, joint, step, ending) in zip(topics.tolist(), draws.tolist(), strict=True)
    ]


def _links(
    year: np.ndarray, topic: np.ndarray, appeal: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Papers cite earlier ones, mostly in their own topic, and prefer the appealing and the recent."""
    pairs = [np.empty((0, 2), int)]
    for citing_year in YEARS[1:]:
        earlier = np.flatnonzero(year < citing_year)
        pull = appeal[earlier] * np.exp((year[earlier] - citing_year) / 4)
        citing = np.flatnonzero(year == citing_year).repeat(LINKS_PER_PAPER)
        pools = np.where(random.random(len(citing)) < LINKS_WITHIN_TOPIC, topic[citing], -1)
        for pool in np.unique(pools):
            chance = pull * ((topic[earlier] == pool) | (pool == -1))
            if chance.sum() > 0:
                sources = citing[pools == pool]
                targets = random.choice(earlier, len(sources), p=chance / chance.sum())
                pairs.append(np.column_stack([sources, targets]))
    citing, cited = np.divmod(np.unique(np.concatenate(pairs) @ [len(year), 1]), len(year))
    return citing, cited
