"""A small corpus on disk, and views of what the graph holds."""

from functools import cache

from rttp_graph.graph.mirror import Mirror
from rttp_graph.graph.snapshot import read_snapshot
from rttp_graph.sources.demo import demo_tables

QUICK = ("--model", "ewma", "--topics", "6")


@cache
def _tables():
    papers, links = demo_tables(900, seed=3)
    return papers[papers.year >= 2018], links


def small_tables(through=2026):
    papers, links = _tables()
    papers = papers[papers.year <= through].reset_index(drop=True)
    return papers, links[links.citing_doi.isin(papers.doi) & links.cited_doi.isin(papers.doi)].copy()


def save(folder, papers, links=None):
    folder.mkdir(parents=True, exist_ok=True)
    papers.to_csv(folder / "papers.csv", index=False)
    if links is not None:
        links.to_csv(folder / "citations.csv", index=False)
    return folder


def contents(graph, domain, state=False):
    """Every node and relationship of a domain, with its properties; its bookkeeping only if asked."""
    tables = read_snapshot(Mirror(graph, domain))
    return {name: table.to_dict("records") for name, table in tables if state or name != "Domain"}


def results(graph, domain):
    tables = contents(graph, domain)
    return {name: tables[name] for name in ("Topic", "TopicYear", "Forecast", "Topic-HAS_FORECAST-Forecast")}


def last_transaction(graph):
    with graph._driver.session(database="system") as session:
        return session.run("SHOW DATABASE neo4j YIELD lastCommittedTxn").single()[0]
