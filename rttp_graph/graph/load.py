"""Write a corpus into the graph."""

import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.graph.mirror import Mirror


def venue_keys(table: pd.DataFrame) -> pd.Series:
    codes, names = table.venue.factorize()
    keys = pd.array([name.casefold() for name in names], "string[pyarrow]")
    return pd.Series(keys.take(codes), table.index)


def edition_keys(table: pd.DataFrame) -> pd.Series:
    years = table.year.astype("int64[pyarrow]").astype("string[pyarrow]")
    return years + ":" + venue_keys(table)


def edges(sources: pd.Series, targets: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"source": sources, "target": targets})


def write_venues(mirror: Mirror, corpus: Corpus) -> None:
    editions = corpus.editions
    venues = editions[["venue"]].drop_duplicates()
    mirror.set_nodes("Venue", pd.DataFrame({"key": venue_keys(venues), "name": venues.venue}))
    mirror.set_nodes("Edition", editions.assign(key=edition_keys(editions)))
    mirror.set_edges("Venue", "HELD", "Edition", edges(venue_keys(editions), edition_keys(editions)))


def write_sessions(mirror: Mirror, corpus: Corpus, described: pd.DataFrame) -> None:
    from rttp_graph.topics.lexicon import DELTA

    sessions = corpus.sessions
    mirror.set_nodes("Session", sessions[["key", "heading", "year"]].assign(title=described.title))
    mirror.set_edges("Edition", "HAS_SESSION", "Session", edges(edition_keys(sessions), sessions.key))
    uses = described[["key", "words"]].explode("words").dropna()
    words = uses.words.drop_duplicates().sort_values()
    mirror.set_nodes("Word", pd.DataFrame({"key": words, "text": words}))
    mirror.set_edges("Session", "USES", "Word", uses)
    mirror.runner.write("compute/idf", prefix=mirror.prefix, delta=DELTA)


def write_papers(mirror: Mirror, corpus: Corpus) -> None:
    papers = corpus.papers
    known = {"doi": papers.doi.where(papers.doi != ""), "citations": papers.citations.astype("Int64")}
    mirror.set_nodes("Paper", papers[["key", "title", "year"]].assign(**known))
    mirror.set_edges("Paper", "PUBLISHED_AT", "Edition", edges(papers.key, edition_keys(papers)))
    mirror.set_edges(
        "Paper", "PRESENTED_IN", "Session", papers.loc[papers.session != "", ["key", "session_key"]]
    )


def write_citations(mirror: Mirror, corpus: Corpus) -> None:
    mirror.set_edges("Paper", "CITES", "Paper", corpus.links[["citing", "cited"]])
