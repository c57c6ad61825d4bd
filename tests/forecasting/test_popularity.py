import subprocess
import sys

import numpy as np
import pandas as pd

from rttp_graph.forecasting.popularity import popularity
from tests.forecasting.fields import field

NAN = np.nan


def small_field():
    rows = [(2020, 0, 3), (2020, 0, NAN), (2020, 1, 1), (2020, 2, NAN), (2021, 0, NAN), (2023, 1, 0)]
    papers = pd.DataFrame(rows, columns=["year", "topic", "citations"])
    dois = [f"10.0/v.{topic}.{number}" for number, topic in enumerate(papers.topic)]
    return field(papers.assign(venue="V", title="T", session="S", doi=dois))


def wide(table, column):
    return table.pivot(index="year", columns="topic_id", values=column)


def test_unknown_counts_stay_unknown():
    table = popularity(*small_field(), "citations")
    assert wide(table, "papers").index.tolist() == [2020, 2021, 2023]
    np.testing.assert_array_equal(wide(table, "papers"), [[2, 1, 1], [1, 0, 0], [0, 1, 0]])
    np.testing.assert_array_equal(wide(table, "score"), [[3, 1, NAN], [NAN] * 3, [0, 0, 0]])
    np.testing.assert_array_equal(wide(table, "share"), [[0.75, 0.25, NAN], [NAN] * 3, [NAN] * 3])


def test_by_papers_the_score_counts_placed_papers():
    corpus, alignment = small_field()
    alignment.papers.loc[0, "topic_id"] = pd.NA
    table = popularity(corpus, alignment, "papers")
    assert table.score.sum() == 5
    np.testing.assert_allclose(wide(table, "share").loc[2020], 1 / 3)
    np.testing.assert_array_equal(table.share, table.paper_share)


def test_it_needs_no_torch():
    code = "import sys, rttp_graph.forecasting.popularity; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
