"""Name each topic with one or two phrases that its sessions and papers use, and other topics do not."""

import numpy as np

from rttp_graph.topics.headings import fold
from rttp_graph.topics.phrasebook import Phrasebook
from rttp_graph.topics.phrases import title_case

SECOND_PHRASE = 0.25
"""How much a label's second phrase must add, as a part of what the first says"""
FULLER_PHRASE = 0.45
"""The word "rank" gives way to "learning to rank" where that makes this part of its uses"""
LONGEST_LABEL = 48


def name_topics(book: Phrasebook, kept: dict[int, str]) -> dict[int, str]:
    """A distinct label for each topic; those in `kept` keep theirs. Larger topics choose first."""
    labels = {topic: label for topic, label in kept.items() if topic in book.members}
    for topic in sorted(book.members.keys() - labels.keys(), key=lambda id_: (-len(book.members[id_]), id_)):
        taken = {part for label in labels.values() for part in (fold(label), *fold(label).split(" and "))}
        label = _label(book, topic, taken)
        labels[int(topic)] = label if fold(label) not in taken else f"{label} (topic {topic})"
    return labels


def _label(book: Phrasebook, topic: int, taken: set[str]) -> str:
    rows, worth = book.members[topic], book.worth(topic, own_only=True)
    counts = book.counts(rows)

    def free(scores: np.ndarray) -> list[int]:
        return [phrase for phrase in book.best(scores) if fold(book.spelling(phrase)) not in taken]

    ranked = free(counts * worth)
    if not ranked:
        return book.papers.title.iloc[rows[0]][:LONGEST_LABEL].strip()

    def fullest(phrase: int) -> int:
        longer = (other for other in ranked if book.stems(other) > book.stems(phrase))
        return next(
            (other for other in longer if counts[other] >= max(FULLER_PHRASE * counts[phrase], 3)), phrase
        )

    first, covered = fullest(ranked[0]), book.users(rows, ranked[0])
    name, added = book.spelling(first), book.counts(rows[~covered])
    added[added < max(min(4, len(rows) / 5), 0.035 * len(rows), 2)] = 0
    partners = book.partners(first)
    added[partners] += counts[partners] * (added[partners] > 0) * (2 if " " not in name else 0.5)
    # The less of its topic the first phrase covers, the more a second is needed.
    needed = SECOND_PHRASE * min(1, covered.mean() / 0.4) * counts[ranked[0]] * worth[ranked[0]]
    needed *= 1 if " " in name else 0.6  # one word alone is seldom specific
    for phrase in free(added * worth * (added * worth >= needed)):
        second = fullest(phrase)
        label = f"{name} and {book.spelling(second)}"
        if not _roots(book, first) & _roots(book, second) and len(label) <= LONGEST_LABEL:
            return title_case(label)
    return title_case(name)


def _roots(book: Phrasebook, phrase: int) -> set[str]:
    """Rough enough to join "crawler" to "crawling", and "recommender" to "recommendation"."""
    return {stem.removesuffix("ing")[:5] for stem in book.stems(phrase)}
