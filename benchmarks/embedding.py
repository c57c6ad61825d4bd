"""Embedding titles on the CPU, against plain `SentenceTransformer.encode` with the same model.

python -m benchmarks.embedding
"""

import os
import time
from collections.abc import Callable
from statistics import mean
from unittest.mock import patch

import numpy as np
import pandas as pd
from sentence_transformers import SentenceTransformer
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.alignment import scored_pairs, topics_of, visualization_with_half_its_links
from benchmarks.support import print_row
from rttp_graph.corpus import Corpus
from rttp_graph.settings import Settings
from rttp_graph.topics import bert, encoders, space
from rttp_graph.topics.align import align
from rttp_graph.topics.embeddings import DEFAULT_ENCODER
from rttp_graph.topics.headings import describe_sessions

PLAIN = "`SentenceTransformer.encode`"
ROUNDS = 2
TOPIC_COUNTS = range(20, 29)


def our_encoder(arithmetic: str) -> Callable[[list[str]], np.ndarray]:
    with patch.object(bert, "quickest_arithmetic", return_value=arithmetic):
        return encoders.load_model(DEFAULT_ENCODER)


def coherence(corpus: Corpus, unseen: pd.DataFrame, known: dict[str, np.ndarray]) -> float:
    """With the `known` vectors in place of the cache's."""
    with patch.object(space, "embed", lambda texts, *_: np.stack([known[text] for text in texts])):
        alignments = [align(corpus, Settings(topics=count)) for count in TOPIC_COUNTS]
    pairs = scored_pairs(corpus, unseen, alignments[0].sessions)
    return mean(adjusted_mutual_info_score(*topics_of(alignment)[pairs]) for alignment in alignments)


def main() -> None:
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    corpus, unseen = visualization_with_half_its_links()
    titles, headings = corpus.papers.title.tolist(), describe_sessions(corpus, Settings()).title.tolist()
    best = bert.quickest_arithmetic()
    formats = ["bfloat16", "int8", "float32"]
    ways = {PLAIN: SentenceTransformer(DEFAULT_ENCODER).encode} | {
        name + " (this CPU's default)" * (name == best): our_encoder(name)
        for name in formats[formats.index(best) :]
    }
    vectors, seconds = {}, dict.fromkeys(ways, np.inf)
    for name in list(ways) * ROUNDS:  # in turns, so that a busy moment does not fall on one alone
        start = time.perf_counter()
        vectors[name] = ways[name](titles)
        seconds[name] = min(seconds[name], time.perf_counter() - start)
    print_row("Encoder", "Titles a second", "× plain", "Mean cosine to plain", "Coherence", header=True)
    for name, encode in ways.items():
        known = dict(zip(headings + titles, [*encode(headings), *vectors[name]], strict=True))
        print_row(
            name,
            f"{len(titles) / seconds[name]:,.0f}",
            f"{seconds[PLAIN] / seconds[name]:.1f}",
            f"{(vectors[name] * vectors[PLAIN]).sum(axis=1).mean():.4f}",
            f"{coherence(corpus, unseen, known):.3f}",
        )


if __name__ == "__main__":
    main()
