"""Embedding titles on the CPU, against plain `SentenceTransformer.encode` with the same model.

python -m benchmarks.embedding
"""

import os
import time
from collections.abc import Callable
from statistics import mean
from unittest.mock import patch

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.alignment import scored_pairs, topics_of, visualization_with_half_its_links
from benchmarks.support import print_row
from rttp_graph.settings import Settings
from rttp_graph.topics import bert, encoders
from rttp_graph.topics.align import align
from rttp_graph.topics.embeddings import DEFAULT_ENCODER
from rttp_graph.topics.headings import describe_sessions

TOPIC_COUNTS = range(20, 29)


def our_encoder(arithmetic: str) -> Callable[[list[str]], np.ndarray]:
    with patch.object(bert, "quickest_arithmetic", return_value=arithmetic):
        return encoders.load_model(DEFAULT_ENCODER)


def main() -> None:
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    corpus, unseen = visualization_with_half_its_links()
    titles, headings = corpus.papers.title.tolist(), describe_sessions(corpus, Settings()).title.tolist()
    best = bert.quickest_arithmetic()
    formats = ["bfloat16", "int8", "float32"]
    ways = {"`SentenceTransformer.encode`": SentenceTransformer(DEFAULT_ENCODER).encode} | {
        name + " (this CPU's default)" * (name == best): our_encoder(name)
        for name in formats[formats.index(best) :]
    }
    print_row("Encoder", "Titles a second", "× plain", "Mean cosine to plain", "Coherence", header=True)
    plain = None
    for name, encode in ways.items():
        known, seconds = dict(zip(headings, encode(headings), strict=True)), []
        for _ in range(2):
            start = time.perf_counter()
            vectors = encode(titles)
            seconds.append(time.perf_counter() - start)
        known |= zip(titles, vectors, strict=True)
        with patch(
            "rttp_graph.topics.space.embed",
            lambda texts, *_, known=known: np.stack([known[t] for t in texts]),
        ):
            alignments = [align(corpus, Settings(topics=count)) for count in TOPIC_COUNTS]
        plain = plain or (min(seconds), vectors, scored_pairs(corpus, unseen, alignments[0].sessions))
        print_row(
            name,
            f"{len(titles) / min(seconds):,.0f}",
            f"{plain[0] / min(seconds):.1f}",
            f"{(vectors * plain[1]).sum(axis=1).mean():.4f}",
            f"{mean(adjusted_mutual_info_score(*topics_of(each)[plain[2]]) for each in alignments):.3f}",
        )


if __name__ == "__main__":
    main()
