import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.graph import mirror as mirror_module
from rttp_graph.graph.mirror import Mirror
from rttp_graph.graph.schema import ensure_schema

KEYS = st.sampled_from(["a", "b", "c", "d'", "é\uffff", "😀", "~"])
VALUES = st.sampled_from([None, 0, 7, "", "x`y", ["a", "b"]])


@st.composite
def graphs(draw):
    nodes = draw(st.dictionaries(KEYS, VALUES))
    links = draw(st.dictionaries(st.tuples(KEYS, KEYS), VALUES, max_size=20))
    return nodes, {ends: value for ends, value in links.items() if set(ends) <= set(nodes)}


def test_any_sequence_of_writes_leaves_exactly_the_last_and_repeating_it_writes_nothing(graph, monkeypatch):
    monkeypatch.setattr(mirror_module, "BATCH", 2)
    ensure_schema(graph)

    def write(nodes, links):
        mirror = Mirror(graph, "mirrored")
        mirror.set_nodes("Paper", pd.DataFrame(list(nodes.items()), columns=["key", "value"], dtype=object))
        rows = [(*ends, value) for ends, value in links.items()]
        mirror.set_edges(
            "Paper", "CITES", "Paper", pd.DataFrame(rows, columns=["a", "b", "value"], dtype=object)
        )
        return mirror.changes

    @settings(max_examples=30)
    @given(graphs())
    def check(wanted):
        write(*wanted)
        reader = Mirror(graph, "mirrored")
        nodes, links = (
            reader.node_table("Paper", ["value"]),
            reader.edge_table("Paper", "CITES", "Paper", ["value"]),
        )
        assert dict(nodes.to_numpy().tolist()) == wanted[0]
        assert {(a, b): value for a, b, value in links.to_numpy().tolist()} == wanted[1]
        assert write(*wanted) == 0

    check()
    write({}, {})
