import pandas as pd

from rttp_graph.topics.labels import name_topics
from rttp_graph.topics.phrasebook import Phrasebook
from rttp_graph.topics.phrases import Phrases, title_case


def labels_of(*topics, kept=None):
    """Each topic is a heading and a title pattern, whose {} becomes a word of its own in each paper."""
    rows = [
        (topic, 2020, title.format(f"w{topic}x{paper}"), heading)
        for topic, (heading, title) in enumerate(topics, 1)
        for paper in range(12)
    ]
    book = Phrasebook(pd.DataFrame(rows, columns=["topic_id", "year", "title", "heading"]))
    return [label for _, label in sorted(name_topics(book, kept or {}).items())]


def test_spellings_of_a_phrase_are_one_and_compounds_stay_whole():
    phrases = Phrases(["High-Dimensional Indexes", "A novel high dimensional index", "Network-on-Chip"])
    found = [phrases.spelling(phrase) for phrase in range(len(phrases))]
    assert "network-on-chip" in found
    assert not {"network", "chip", "novel"} & set(found)
    whole = phrases.uses[phrases.uses.length == 3]
    assert whole.phrase[whole.text == 0].tolist() == whole.phrase[whole.text == 1].tolist()


def test_a_label_is_no_pun_format_or_number():
    assert labels_of(
        ("Scents and sensibility", "Query logs for {}"),
        ("", "Poster 2020: a novel approach to branch prediction with {}"),
    ) == ["Query Logs", "Branch Prediction"]


def test_a_label_is_the_whole_term():
    assert labels_of(("Learning to Rank", "Learning to rank with {}"), ("", "{} on GPUs")) == [
        *("Learning to Rank", "GPUs")
    ]


def test_the_fields_own_name_is_no_label():
    subjects = ["maps", "text", "color", "flow"]
    labels = labels_of(*(("Visualization", f"Visualization for {subject} in {{}}") for subject in subjects))
    assert labels == ["Maps", "Text", "Color", "Flow"]


def test_a_new_label_differs_from_those_kept():
    labels = labels_of(("", "{} on GPUs"), ("Caches", "Caches for prefetching of {}"), kept={1: "Caches"})
    assert labels == ["Caches", "Prefetching"]


def test_title_case_respects_names():
    assert title_case("network-on-chip and MapReduce for GPUs") == "Network-on-Chip and MapReduce for GPUs"
