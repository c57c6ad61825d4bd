"""Find the topic that a user means."""

import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.report.findings import Findings

MIN_SIMILARITY = 0.3  # unrelated phrases score below this with the default encoder
MAX_MATCHES = 4


def search(findings: Findings, words: str) -> pd.DataFrame:
    """topic_id, label, trend, similarity: every topic, the closest in meaning first."""
    from rttp_graph.topics.search import closest_topics

    topics = findings.topics
    ranked = closest_topics(words, topics.assign(id=topics.topic_id), findings.encoder)
    return ranked.rename(columns={"id": "topic_id"}).merge(topics)[
        ["topic_id", "label", "trend", "similarity"]
    ]


def find_topics(findings: Findings, wanted: int | str) -> list[int]:
    """The id of the one topic with this id, label or keyword; failing that, of those close in meaning."""
    topics, text = findings.topics, str(wanted).strip()
    for named in (
        topics.topic_id.astype(str) == text,
        topics.label.map(str.casefold) == text.casefold(),
        topics.keywords.map(lambda keywords: text.casefold() in map(str.casefold, keywords)),
    ):
        if named.sum() == 1:
            return topics.topic_id[named].tolist()
    if text.isdigit():
        raise InputError(f"{findings.domain!r} has no topic {text}. `rttp forecast` lists the ids.")
    ranked = search(findings, text)
    best = next(ranked.itertuples())
    if best.similarity < MIN_SIMILARITY:
        raise InputError(
            f"No topic of {findings.domain!r} is close to {text!r}; the nearest is {best.label!r} "
            f"(id {best.topic_id}). Try other words, or see `rttp forecast` for them all."
        )
    return ranked.topic_id[ranked.similarity >= MIN_SIMILARITY].head(MAX_MATCHES).tolist()
