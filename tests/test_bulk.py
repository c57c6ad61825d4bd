"""Bulk look-ups and work in chunks give what the plain way gives."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from rttp_graph import cores
from rttp_graph.forecasting.channels import channels
from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.venues import Editions
from rttp_graph.keys import positions
from rttp_graph.settings import Settings
from rttp_graph.sources.demo import demo_corpus
from rttp_graph.topics.align import align

TEXTS = st.text("aé😀 \0", max_size=2)


@given(st.lists(TEXTS), st.lists(TEXTS, unique=True), st.sampled_from([object, str]))
def test_positions_are_those_of_a_list(keys, among, kind):
    found = positions(pd.Series(keys, dtype=kind), pd.Index(among, dtype=kind))
    assert found.tolist() == [among.index(key) if key in among else -1 for key in keys]


def test_topics_and_the_forecasters_input_do_not_depend_on_the_size_of_a_chunk(monkeypatch):
    corpus, settings = demo_corpus(900, seed=3), Settings(topics=8)
    whole = align(corpus, settings)
    editions = Editions(History.of(corpus, whole, "citations"))
    expected = channels(editions)
    monkeypatch.setattr(cores, "CHUNK_ROWS", 130)
    assert align(corpus, settings).papers.topic_id.equals(whole.papers.topic_id)
    np.testing.assert_allclose(channels(editions), expected, atol=1e-5)
