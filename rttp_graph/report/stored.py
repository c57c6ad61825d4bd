"""A domain's findings, as the graph holds them."""

import json

import pandas as pd

from rttp_graph.graph.connection import Graph, Row
from rttp_graph.graph.domains import read_whole
from rttp_graph.graph.model import id_prefix, property_name
from rttp_graph.graph.published import published_with
from rttp_graph.report.findings import NEWEST_SESSIONS, TABLES, Findings, assemble


def read_findings(graph: Graph, domain: str | None) -> Findings:
    return read_whole(graph, domain, lambda state: findings_with(graph, state))


def findings_with(graph: Graph, state: Row) -> Findings:
    """For use inside `read_whole`, beside other reads."""
    prefix = id_prefix(state["domain"])
    rows: dict[str, list[list[object]]] = {name: [] for name in TABLES}
    for entry in published_with(graph, state).topics:
        topic, forecasts = entry["topic"], entry["forecasts"]
        headline = topic | dict(*forecasts[:1]) | {"topicId": topic["id"]}
        for name, nodes in {
            "topics": [headline],
            "popularity": entry["years"],
            "forecasts": forecasts,
        }.items():
            properties = [property_name(column) for column in TABLES[name][0]]
            rows[name] += [[node.get(key) for key in properties] for node in nodes]
    evidence = graph.read("read/evidence", prefix=prefix, sessions=NEWEST_SESSIONS)
    for record in evidence + graph.read("read/record", prefix=prefix):
        for name, found in record.items():
            rows[name] += found
    return assemble(
        {name: pd.DataFrame(rows[name], columns=list(types)) for name, (types, _) in TABLES.items()},
        **{name: state[property_name(name)] for name in ("domain", "measure", "synthetic", "model")},
        data_through=state["dataThrough"],
        encoder=json.loads(state["alignedWith"])["encoder"],
        notes=state["notes"],
    )
