"""Find the topics that a few words describe."""

import numpy as np
import pandas as pd

from rttp_graph.errors import InputError
from rttp_graph.topics.embeddings import embed
from rttp_graph.topics.vectors import unit


def closest_topics(query: str, topics: pd.DataFrame, encoder: str) -> pd.DataFrame:
    """id, similarity (a cosine): every row of `Alignment.topics`, the closest to `query` first."""
    if not query.strip():
        raise InputError("The search is empty. Give a few words that describe the topic.")
    phrases = [
        [topic.label, *topic.keywords, *getattr(topic, "headings", [])] for topic in topics.itertuples()
    ]
    vectors = unit(embed([query, *(phrase for own in phrases for phrase in own)], encoder))
    similarities, start = [], 1
    for own in phrases:
        # Half the topic as a whole, half its nearest phrase: a narrow query names only a part of a topic.
        rows = vectors[start : start + len(own)]
        whole = unit(rows[:1] + rows.mean(axis=0))[0]
        similarities.append((whole @ vectors[0] + (rows @ vectors[0]).max()) / 2)
        start += len(own)
    ranked = pd.DataFrame({"id": topics.id.to_numpy(), "similarity": np.array(similarities, float)})
    return ranked.sort_values(["similarity", "id"], ascending=[False, True], ignore_index=True)
