"""The observed popularity of each topic in each year (the paper's Definition 4)."""

import numpy as np
import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.forecasting.history import History, shares_of
from rttp_graph.settings import Measure
from rttp_graph.topics.alignment import Alignment


def popularity(corpus: Corpus, alignment: Alignment, measure: Measure) -> pd.DataFrame:
    """topic_id, year, papers, citations, score, share, paper_share; sorted by topic and year."""
    history = History.of(corpus, alignment, measure)
    tables = {
        "papers": history.counts.astype("int64"),
        "citations": history.citations,
        "score": history.scores,
        "share": history.shares,
        "paper_share": shares_of(history.counts),
    }
    return pd.DataFrame(
        {
            "topic_id": np.repeat(history.topic_ids, len(history.years)),
            "year": np.tile(history.years, len(history.topic_ids)),
            **{name: table.T.ravel() for name, table in tables.items()},
        }
    )
