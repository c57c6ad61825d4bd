"""Find the topic that a user means."""

import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.report.findings import Findings

MIN_SIMILARITY = 0.25  # unrelated phrases score below this with sentence encoders


def search(findings: Findings, words: str) -> pd.DataFrame:
    """topic_id, label, trend, similarity: every topic, the closest in meaning first."""
    from rttp_graph.topics.search import closest_topics

    topics = findings.topics
    wording = findings.popularity.dropna(subset="wording").groupby("topic_id").wording.unique()
    described = topics.assign(
        id=topics.topic_id, headings=[list(wording.get(id, [])) for id in topics.topic_id]
    )
    ranked = closest_topics(words, described, findings.encoder).rename(columns={"id": "topic_id"})
    return ranked.merge(topics)[["topic_id", "label", "trend", "similarity"]]


def find_topic(findings: Findings, wanted: int | str) -> int:
    """The id of the topic with this id or label; failing that, of the one closest in meaning."""
    topics, text = findings.topics, str(wanted).strip()
    for named in (topics.topic_id.astype(str) == text, topics.label.map(str.casefold) == text.casefold()):
        if named.any():
            return int(topics.topic_id[named].iloc[0])
    if text.isdigit():
        raise InputError(f"{findings.domain!r} has no topic {text}. `rttp forecast` lists the ids.")
    best = next(search(findings, text).itertuples())
    if best.similarity < MIN_SIMILARITY:
        raise InputError(
            f"No topic of {findings.domain!r} is close to {text!r}; the nearest is {best.label!r} "
            f"(id {best.topic_id}). Try other words, or see `rttp forecast` for them all."
        )
    return int(best.topic_id)
