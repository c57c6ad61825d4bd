"""The labels and relationships that the product writes, and how its nodes are identified."""

import hashlib

from rttp_graph.errors import InputError

CORPUS_LABELS = ("Venue", "Edition", "Session", "Word", "Paper")
RESULT_LABELS = ("Topic", "FormerTopic", "DraftTopic", "TopicYear", "Forecast", "ModelSkill")
LABELS = (*CORPUS_LABELS, *RESULT_LABELS, "Domain", "RttpLock", "RttpSchema")

_TOPICS = ("Topic", "FormerTopic")
# (source label, type, target label)
CORPUS_RELATIONSHIPS = (
    ("Venue", "HELD", "Edition"),
    ("Edition", "HAS_SESSION", "Session"),
    ("Session", "USES", "Word"),
    ("Paper", "PUBLISHED_AT", "Edition"),
    ("Paper", "PRESENTED_IN", "Session"),
    ("Paper", "CITES", "Paper"),
)
RESULT_RELATIONSHIPS = (
    ("Session", "ALIGNED_TO", "Topic"),
    ("Paper", "ABOUT", "Topic"),
    ("Topic", "NEAR", "Topic"),
    ("Topic", "CITES_TOPIC", "Topic"),
    ("Topic", "AT_VENUE", "Venue"),
    ("Topic", "MOST_CITED", "Paper"),
    ("Topic", "IN_YEAR", "TopicYear"),
    *((topic, "HAS_FORECAST", "Forecast") for topic in _TOPICS),
    *((old, change, new) for old in _TOPICS for change in ("SPLIT_INTO", "MERGED_INTO") for new in _TOPICS),
)
MAX_DOMAIN_LENGTH = 200


def id_prefix(domain: str) -> str:
    """Every node of ours has a unique `rttpId`: this prefix and a key.

    So one index finds a domain's nodes, and a user's node is never taken for ours, whatever its labels.
    """
    if not domain.strip() or len(domain) > MAX_DOMAIN_LENGTH or not domain.isprintable():
        raise InputError(
            f"A domain's name has 1 to {MAX_DOMAIN_LENGTH} printable characters. Choose another."
        )
    return hashlib.sha256(domain.encode()).hexdigest()[:12] + ":"


def property_name(column: str) -> str:
    first, *rest = column.split("_")
    return first + "".join(word.capitalize() for word in rest)


def id_range_end(prefix: str) -> str:
    """The first text after all ids with this prefix."""
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)
