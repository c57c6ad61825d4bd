"""What `rttp query` shows."""

from rttp_graph.cli.options import say
from rttp_graph.errors import InputError
from rttp_graph.graph.library import answer, find_query, is_name, library, typed
from rttp_graph.output import Format, domain_title, print_rows, print_table

TOPIC_COLUMNS = ("topic_id", "label")


def show_library(output: Format) -> None:
    rows = [
        {"name": name, "purpose": query.purpose, "parameters": list(query.parameters)}
        for name, query in library().items()
    ]
    print_rows(list(rows[0]), rows, output)
    say("`rttp query NAME --param NAME=VALUE` runs one; `rttp query NAME --show` explains its parameters.")


def show_answer(text: str, domain: str | None, assignments: list[str], output: Format) -> None:
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.published import PROVENANCE

    given = dict(map(_split, assignments))
    if is_name(text):
        find_query(text).arguments(given)  # refuses a slip before a server starts
    else:
        given = {name: typed(value) for name, value in given.items()}
    with Graph() as graph:
        found = answer(graph, text, domain, given)
    if found.state is None or output != "table":
        print_rows(found.columns, found.rows, output)
    else:
        # What every row repeats goes in the title.
        title = domain_title(found.state["domain"], found.state["synthetic"])
        title, repeated = f"{title}, by {found.state['measure']}", list(PROVENANCE)
        if "topic" in library()[text].parameters and len({row["topic_id"] for row in found.rows}) == 1:
            title += ": {label} (topic {topic_id})".format_map(found.rows[0])
            repeated += TOPIC_COLUMNS
        print_table([name for name in found.columns if name not in repeated], found.rows, title)
    if found.state and not found.rows:
        hint = " Check the topic: `rttp forecast` lists them." if "topic" in given else ""
        say(f"Nothing in this domain answers {text}.{hint}")


def _split(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not (name and equals):
        raise InputError(f"--param {assignment!r} lacks a name or a value. Write it like top=5.")
    return name, value
