import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.graph.connection import DeadlockError, Graph
from rttp_graph.graph.domains import census
from rttp_graph.graph.mirror import Mirror
from rttp_graph.graph.schema import ensure_schema
from tests.pipeline.small import last_transaction

KEYS = st.sampled_from(["a", "b", "c", "d'", "é\uffff", "😀", "~"])
VALUES = st.sampled_from([None, 0, 7, "", "x`y", ["a", "b"]])


@st.composite
def graphs(draw):
    papers, words = draw(st.dictionaries(KEYS, VALUES)), draw(st.sets(KEYS))
    links = draw(st.dictionaries(st.tuples(KEYS, KEYS), VALUES, max_size=20))
    kept = {
        end: {(a, b): value for (a, b), value in links.items() if a in papers and b in keys}
        for end, keys in {"Paper": papers, "Word": words}.items()
    }
    return papers, words, kept


def test_any_sequence_of_writes_leaves_exactly_the_last_and_repeating_it_writes_nothing(graph, monkeypatch):
    for size in ("reader.BATCH", "mirror.WRITE_BATCH", "mirror.DELETE_BATCH"):
        monkeypatch.setattr(f"rttp_graph.graph.{size}", 2)
    ensure_schema(graph)

    def write(papers, words, links):
        mirror = Mirror(graph, "mirrored")
        mirror.set_nodes("Paper", pd.DataFrame(list(papers.items()), columns=["key", "value"], dtype=object))
        mirror.set_nodes("Word", pd.DataFrame({"key": sorted(words)}))
        for end, values in links.items():
            rows = [(*ends, value) for ends, value in values.items()]
            table = pd.DataFrame(rows, columns=["a", "b", "value"], dtype=object)
            mirror.set_edges("Paper", "CITES", end, table)
            mirror.set_edges("Paper", "USES", end, table[["a", "b"]])

    @settings(max_examples=30)
    @given(graphs())
    def check(wanted):
        write(*wanted)
        reader, (papers, _, links) = Mirror(graph, "mirrored"), wanted
        assert dict(reader.node_table("Paper", ["value"]).to_numpy().tolist()) == papers
        for end, values in links.items():
            held = reader.edge_table("Paper", "CITES", end, ["value"]).to_numpy().tolist()
            assert {(a, b): value for a, b, value in held} == values
            assert set(reader.edge_table("Paper", "USES", end).itertuples(index=False)) == set(values)
        before = last_transaction(graph)
        write(*wanted)
        assert last_transaction(graph) == before

    check()
    write({}, set(), {})


def test_writers_that_deadlock_still_write_every_relationship_once(server, domain, monkeypatch):
    monkeypatch.setattr("rttp_graph.graph.connection.RETRY_SECONDS", 0)
    monkeypatch.setattr("rttp_graph.graph.mirror.WRITE_BATCH", 300)
    keys = pd.DataFrame({"key": map(str, range(90))})
    links = keys.merge(keys, "cross")
    with Graph(server.address()) as graph:
        ensure_schema(graph)
        mirror, write, lost = Mirror(graph, domain), graph.write, []

        def losing(*arguments, **parameters):
            if len(lost) < 3:
                lost.append(parameters)
                raise DeadlockError
            return write(*arguments, **parameters)

        mirror.set_nodes("Paper", keys)
        monkeypatch.setattr(graph, "write", losing)
        mirror.set_edges("Paper", "CITES", "Paper", links)
        assert census(graph, domain)["links"] == len(links)
        assert len(Mirror(graph, domain).edge_table("Paper", "CITES", "Paper")) == len(links)
