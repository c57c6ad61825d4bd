"""The default alignment beside the paper's and BERTopic's.

python -m benchmarks.alignment [time] [scale] [coherence] [refresh] [encoders]

With no argument, all but the last.
"""

import os
import sys
import tempfile
from dataclasses import replace
from itertools import combinations
from statistics import mean
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.support import CORPORA, Cost, measure, print_row
from rttp_graph.corpus import Corpus
from rttp_graph.settings import Settings
from rttp_graph.sources.demo import demo_corpus, planted_topics
from rttp_graph.sources.tables import read_corpus
from rttp_graph.topics.align import align
from rttp_graph.topics.alignment import Alignment
from rttp_graph.topics.embeddings import DEFAULT_ENCODER, embed

TOPICS = 24
SEEDS = (0, 1, 2)
NAMES = ("architecture", "databases", "visualization", "web")
ENCODERS = (
    DEFAULT_ENCODER,
    "sentence-transformers/all-MiniLM-L12-v2",
    "intfloat/e5-small-v2",
    "sentence-transformers/all-mpnet-base-v2",
)


def visualization_with_half_its_links() -> tuple[Corpus, pd.DataFrame]:
    """The years with sessions, and the other half of their links, which no method sees."""
    whole = read_corpus([CORPORA / "visualization"])
    papers = whole.papers[whole.papers.year >= 2011].reset_index(drop=True)
    links = whole.links[whole.links.citing.isin(papers.key) & whole.links.cited.isin(papers.key)]
    given, unseen = np.split(np.random.default_rng(0).permutation(len(links)), [len(links) // 2])
    corpus = Corpus(papers, links.iloc[np.sort(given)].reset_index(drop=True), whole.received.iloc[:0])
    return corpus, links.iloc[unseen]


def scored_pairs(corpus: Corpus, links: pd.DataFrame, sessions: pd.DataFrame) -> np.ndarray:
    """The rows of the links' ends, where those are in two different topical sessions."""
    keys = pd.Index(corpus.papers.key)
    ends = np.stack([keys.get_indexer(links.citing), keys.get_indexer(links.cited)])
    is_topical = corpus.papers.session_key.isin(sessions.key[sessions.kind == "topical"]).to_numpy()
    citing, cited = corpus.papers.session_key.to_numpy()[ends]
    return ends[:, is_topical[ends].all(axis=0) & (citing != cited)]


def topics_of(alignment: Alignment) -> np.ndarray:
    return alignment.papers.topic_id.to_numpy("int64", na_value=0)


def bertopic(titles: list[str], count: int, seed: int, vectors: np.ndarray | None = None) -> np.ndarray:
    """BERTopic's defaults with a seed, reduced to `count` topics, with its outliers reassigned."""
    from bertopic import BERTopic
    from umap import UMAP

    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=seed)
    encoder = DEFAULT_ENCODER if vectors is None else None
    model = BERTopic(embedding_model=encoder, umap_model=reducer, nr_topics=count + 1)
    topics, _ = model.fit_transform(titles, vectors)
    if vectors is None:
        return np.array(model.reduce_outliers(titles, topics, strategy="c-tf-idf")) + 1
    return np.array(model.reduce_outliers(titles, topics, strategy="embeddings", embeddings=vectors)) + 1


def coherence() -> None:
    from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

    corpus, unseen = visualization_with_half_its_links()
    titles, unlinked = corpus.papers.title.tolist(), replace(corpus, links=corpus.links.iloc[:0])
    pairs = scored_pairs(corpus, unseen, align(unlinked, Settings()).sessions)

    def ours(given: Corpus, method: str) -> list[np.ndarray]:
        choices = [{"method": method, "topics": TOPICS, "seed": seed} for seed in SEEDS]
        return [topics_of(align(given, Settings.model_validate(choice))) for choice in choices]

    runs = {
        "BERTopic": [bertopic(titles, TOPICS, seed, embed(titles, DEFAULT_ENCODER)) for seed in SEEDS],
        "`--method paper`": ours(corpus, "paper"),
        "Default, no links given": ours(unlinked, "default"),
        "Default": ours(corpus, "default"),
    }
    scores = {name: mean(adjusted_mutual_info_score(*run[pairs]) for run in runs[name]) for name in runs}
    print(f"\n{len(titles):,} papers, {len(corpus.links):,} links given, {pairs.shape[1]:,} links scored\n")
    print_row(
        "Method", "Coherence", "× BERTopic", "Largest topic ÷ average", "ARI between seeds", header=True
    )
    for name, seeded in runs.items():
        sizes = [np.unique(run[run > 0], return_counts=True)[1] for run in seeded]
        print_row(
            name,
            f"{scores[name]:.3f}",
            f"{scores[name] / scores['BERTopic']:.2f}",
            f"{mean(size.max() / size.mean() for size in sizes):.1f}",
            f"{mean(adjusted_rand_score(*two) for two in combinations(seeded, 2)):.2f}",
        )


def refresh() -> None:
    """Add each corpus's last year to the topics of the years before; then take that year's headings away."""
    from sklearn.metrics import adjusted_rand_score

    print()
    print_row(
        *("Corpus", "Topics", "Largest ÷ average", "Earlier papers that keep their id", "Founded"),
        "ARI of a fresh alignment with the refreshed",
        "Without its headings: papers that keep their topic",
        "and share that moves",
        header=True,
    )
    for name in NAMES:
        corpus = read_corpus([CORPORA / name])
        last = int(corpus.sessions.year[corpus.sessions.papers < 10].max())
        corpus = corpus.through(last)
        before, is_new = align(corpus.through(last - 1), Settings()), (corpus.papers.year == last).to_numpy()
        after = align(corpus, Settings(), previous=before.as_previous())
        bare = corpus.papers.copy()
        bare.loc[is_new, ["session", "session_key"]] = ""
        unheaded = align(replace(corpus, papers=bare), Settings(), previous=before.as_previous())
        sizes, old, new = after.papers.topic_id.value_counts(), topics_of(before), topics_of(after)
        with_headings, without = (ids[is_new & (new > 0)] for ids in (new, topics_of(unheaded)))
        moved = (
            np.abs(np.bincount(with_headings, minlength=99) - np.bincount(without, minlength=99)).sum() / 2
        )
        print_row(
            f"`{name}`, {last}",
            len(after.topics),
            f"{sizes.max() / sizes.mean():.1f}",
            f"{(new[~is_new] == old)[old > 0].mean():.1%}",
            "; ".join(after.topics.label[after.topics.founded.notna()]) or "none",
            f"{adjusted_rand_score(new[new > 0], topics_of(align(corpus, Settings()))[new > 0]):.2f}",
            f"{(with_headings == without).mean():.0%}",
            f"{moved / len(without):.0%}",
        )


def in_a_new_process(job: str) -> Cost:
    return measure(sys.executable, "-c", f"from benchmarks.alignment import *; {job}")


def compile_umap() -> None:
    """Its first run on a machine compiles for minutes, which is no part of BERTopic's usual time."""
    from umap import UMAP

    UMAP(metric="cosine", n_epochs=11, random_state=0).fit(np.random.default_rng(0).random((4200, 8)))


def time() -> None:
    in_a_new_process("compile_umap()")
    corpus = "read_corpus([CORPORA / 'databases'])"
    jobs = {
        "BERTopic": f"bertopic({corpus}.papers.title.tolist(), 37, 0)",
        "Default, cold cache": f"align({corpus}, Settings())",
        "Default, warm cache": f"align({corpus}, Settings())",
    }
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, RTTP_HOME=empty):
        costs = {name: in_a_new_process(job) for name, job in jobs.items()}
    print()
    print_row("`databases`, files to topics, imports included", "Seconds", "× faster", "Peak GB", header=True)
    for name, cost in costs.items():
        print_row(
            name,
            f"{cost.seconds:.1f}",
            f"{costs['BERTopic'].seconds / cost.seconds:.1f}",
            f"{cost.gigabytes:.1f}",
        )


def repeating_corpus(papers: int) -> Corpus:
    """Generated, with 200 distinct titles a topic, so that the encoder's time does not hide the rest."""
    corpus = demo_corpus(papers)
    by_topic = corpus.papers.title.groupby(planted_topics(corpus))
    titles = by_topic.transform(lambda own: np.resize(own.to_numpy(object)[:200], len(own)))
    return replace(corpus, papers=corpus.papers.assign(title=titles))


def time_alignment(papers: int) -> None:
    from time import perf_counter

    corpus = repeating_corpus(papers)
    start = perf_counter()
    align(corpus, Settings())
    print(f"{len(corpus.sessions):,}", f"{perf_counter() - start:.0f}", file=sys.stderr)


def scale() -> None:
    print()
    print_row("Generated papers", "Sessions", "Seconds to align", "Peak GB, corpus included", header=True)
    for papers in (100_000, 600_000, 1_000_000):
        cost = in_a_new_process(f"time_alignment({papers})")
        print_row(f"{papers:,}", *cost.messages.split()[-2:], f"{cost.gigabytes:.1f}")


def encoders() -> None:
    """Scored on a third of the given links, so that the choice never sees the unseen ones."""
    from sklearn.metrics import adjusted_mutual_info_score

    corpus, _ = visualization_with_half_its_links()
    is_scored = np.arange(len(corpus.links)) % 3 == 0
    givens = [replace(corpus, links=links) for links in (corpus.links[~is_scored], corpus.links.iloc[:0])]
    pairs = scored_pairs(corpus, corpus.links[is_scored], align(givens[1], Settings()).sessions)
    print()
    print_row("Encoder", "Coherence", "With no links given", header=True)
    for encoder in ENCODERS:
        choices = [Settings(encoder=encoder, topics=count) for count in range(20, 29, 2)]
        scores = [
            mean(adjusted_mutual_info_score(*topics_of(align(given, choice))[pairs]) for choice in choices)
            for given in givens
        ]
        print_row(encoder, *(f"{score:.3f}" for score in scores))


if __name__ == "__main__":
    # Memory is measured first: a child's peak starts from its parent's.
    parts = {part.__name__: part for part in (time, scale, coherence, refresh, encoders)}
    with tempfile.TemporaryDirectory() as home:
        os.environ["RTTP_HOME"] = home
        for name in sys.argv[1:] or list(parts)[:-1]:
            parts[name]()
