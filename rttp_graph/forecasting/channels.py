"""What the default EPN reads: several series for each topic, and the same for other cuts of the field."""

from enum import IntEnum

import numpy as np
from scipy import sparse
from scipy.special import softmax

from rttp_graph.cores import by_chunks
from rttp_graph.forecasting.history import History, shares_of
from rttp_graph.forecasting.venues import Editions
from rttp_graph.topics.vectors import centres, nearest, spread

# Of the softmax over a paper's similarities to the topics, in their standard deviations.
SOFT_SHARPNESS = 3.0
NEAR_SHARPNESS = 0.7
LIFT_DECAY = 0.7
CITED_YEARS = 3  # citations received count while the cited paper is this young
SAMPLE_PAPERS = 3000


class Channel(IntEnum):
    """Every channel is a share, with each year at the next year's mix of venues."""

    SCORE = 0
    PAPERS = 1
    SOFT_PAPERS = 2
    NEAR_PAPERS = 3
    NEAR_SCORE = 4
    RECEIVED = 5


def score_shares(editions: Editions) -> np.ndarray:
    """The real topics' score channel alone, which needs no vectors."""
    return _with_usual_lift(editions.shares(editions.impact), editions.shares(), editions.maturity)


def channels(editions: Editions) -> np.ndarray:
    """The real topics, as years by topics by channels."""
    history = editions.history
    topics = history.papers.topic.to_numpy()
    topic_of_row = np.full(len(history.vectors), -1)
    topic_of_row[history.papers.row] = topics
    soft, _ = _memberships(editions, [centres(history.vectors, topic_of_row, len(history.topic_ids))])
    return _channels(editions, _young_citations(history), soft[0], topics)


def recut_channels(editions: Editions, steps: list[int], random: np.random.Generator) -> list[np.ndarray]:
    """The same for as many random topics, found from the papers up to each of the year numbers `steps`.

    Topics that were fitted to later papers too would teach that whatever has been small must grow.
    """
    history, cuts = editions.history, []
    for step in steps:
        earlier = history.papers.row.to_numpy()[: np.searchsorted(history.step, step, side="right")]
        sample = history.vectors[spread(earlier, SAMPLE_PAPERS)]
        cuts.append(_random_centres(sample, len(history.topic_ids), random))
    young = _young_citations(history)
    return [_channels(editions, young, *cut) for cut in zip(*_memberships(editions, cuts), strict=True)]


def _random_centres(vectors: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    middles = vectors[random.choice(len(vectors), count, replace=count > len(vectors))]
    for _ in range(2):
        middles = centres(vectors, nearest(vectors, middles), count)
    return middles


def _memberships(editions: Editions, cuts: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """For each cut's centres: soft tallies (editions by three kinds by topics), and each paper's nearest."""
    vectors, rows = editions.history.vectors, editions.history.papers.row.to_numpy()
    sample = vectors[spread(rows, SAMPLE_PAPERS // 4)]
    scaled = [middles / max((sample @ middles.T).std(), 1e-3) for middles in cuts]
    closest = np.empty((len(cuts), len(rows)), np.int32)
    order, weights = np.argsort(editions.of_paper, kind="stable"), editions.impact.astype("float32")

    def tally(chunk: slice) -> tuple[np.ndarray, np.ndarray]:
        part, sums = order[chunk], []
        held, starts = np.unique(editions.of_paper[part], return_index=True)
        block = vectors[rows[part]].T
        for cut, middles in enumerate(scaled):
            similarity = middles @ block  # topics by papers, since sums along a short last axis are slow
            closest[cut, part] = similarity.argmax(axis=0)
            near = softmax(NEAR_SHARPNESS * similarity, axis=0)
            kinds = softmax(SOFT_SHARPNESS * similarity, axis=0), near, near * weights[part]
            sums.append([np.add.reduceat(kind, starts, axis=1) for kind in kinds])
        return held, np.moveaxis(np.array(sums), -1, 1)

    soft = np.zeros((len(cuts), len(editions), 3, len(cuts[0])))
    for held, sums in by_chunks(tally, len(rows)):
        soft[:, held] += sums
    return soft, closest


def _channels(
    editions: Editions, young: sparse.coo_array, soft: np.ndarray, topics: np.ndarray
) -> np.ndarray:
    """Years by topics by channels."""
    history, weights = editions.history, editions.impact
    papers, score = editions.shares(None, topics), editions.shares(weights, topics)
    soft_papers, near_papers, near_score = editions.at_expected_mix(soft).transpose(1, 0, 2)
    settled = editions.maturity
    tables = {
        Channel.SCORE: _with_usual_lift(score, papers, settled),
        Channel.PAPERS: papers,
        Channel.SOFT_PAPERS: soft_papers,
        Channel.NEAR_PAPERS: near_papers,
        Channel.NEAR_SCORE: _with_usual_lift(near_score, near_papers, settled),
        Channel.RECEIVED: _received(history, young, topics, papers),
    }
    return np.stack([tables[channel] for channel in Channel], axis=-1)


def _with_usual_lift(score: np.ndarray, papers: np.ndarray, settled: np.ndarray) -> np.ndarray:
    """As far as a year is immature, credit each topic's papers with what its earlier ones earned."""
    filled, earned, written = score.copy(), np.zeros(score.shape[1]), np.zeros(score.shape[1])
    for year, part in enumerate(settled):
        lift = earned / (written + 1 / len(earned))
        filled[year] = shares_of((score[year] + (1 - part) * lift * papers[year]).clip(min=1e-12))
        earned = LIFT_DECAY * earned + filled[year] - papers[year]
        written = LIFT_DECAY * written + papers[year]
    return filled


def _young_citations(history: History) -> sparse.coo_array:
    """Papers by years: the citations that each received while it was young."""
    paper, year = history.received.paper.to_numpy(int), history.received.year.to_numpy(int)
    young = (year - history.papers.year.to_numpy()[paper] <= CITED_YEARS) & np.isin(year, history.years)
    cells = paper[young], np.searchsorted(history.years, year[young])
    counts = history.received.citations.to_numpy(float)[young]
    return sparse.coo_array((counts, cells), shape=(len(history.papers), len(history.years)))


def _received(
    history: History, young: sparse.coo_array, topics: np.ndarray, papers: np.ndarray
) -> np.ndarray:
    """Paper shares, scaled by how often each year cited each topic's young papers; unscaled without dates."""
    cells = young.col * papers.shape[1] + topics[young.row]
    cited = np.bincount(cells, young.data, papers.size).reshape(papers.shape)
    age = history.years[:, None] - history.years
    written = np.bincount(history.step * papers.shape[1] + topics, minlength=papers.size)
    citable = ((age >= 1) & (age <= CITED_YEARS)) @ written.reshape(papers.shape)
    expected = np.nan_to_num(shares_of(citable)) * cited.sum(axis=1, keepdims=True)
    rate = np.where(expected > 0, (cited + 10) / (expected + 10), 1.0)
    return shares_of(papers * rate)
