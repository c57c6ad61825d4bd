"""A configured domain's corpus."""

from rttp_graph.config import Config
from rttp_graph.corpus import Corpus


def gather_corpus(config: Config, name: str) -> Corpus:
    from rttp_graph.sources.tables import read_corpus

    return read_corpus(config.domain(name).paths)
