"""The shipped queries. Each file runs as it is in Neo4j Browser; here its defaults become parameters.

A file opens with its purpose, then one default a line:

    // The topics with the largest forecast share next year.
    WITH null AS domain, // a domain's name
         10 AS top // how many topics
"""

import difflib
import json
import math
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from rttp_graph.errors import InputError
from rttp_graph.graph.statements import CYPHER_DIR, statement

if TYPE_CHECKING:
    from rttp_graph.graph.connection import Graph, Row

DEFAULT_LINE = re.compile(r"(?:WITH| {4}) (null|[\d.]+|'[^']*') AS (\w+),? // (.+)")
LARGEST_INTEGER = 2**63 - 1


@dataclass(frozen=True)
class Parameter:
    default: str | int | float | None
    description: str

    def read(self, name: str, value: object) -> object:
        """A value of the default's kind. It may be given as text, as a command line must."""
        if value is None:
            return self.default
        if isinstance(self.default, str):
            return str(value)
        number = typed(str(value))
        kinds = (int, float) if isinstance(self.default, float) else (int,)
        if type(number) in kinds and number >= 0:
            return number
        if self.default is None:
            return str(value)
        kind = "a number" if isinstance(self.default, float) else "a whole number"
        raise InputError(f"{name} cannot be {value!r}. Give {kind}, 0 or more: {self.description}.")


@dataclass(frozen=True)
class Query:
    name: str
    purpose: str
    parameters: dict[str, Parameter]
    text: str
    """As the file has it"""
    bound: str
    """With `$name` in place of each default"""

    def arguments(self, given: "Row") -> "Row":
        if unknown := given.keys() - self.parameters.keys():
            raise InputError(
                f"{self.name} has no parameter {min(unknown)!r}. It takes: {', '.join(self.parameters)}."
            )
        return {name: each.read(name, given.get(name)) for name, each in self.parameters.items()}


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: "list[Row]"
    state: "Row | None" = None
    """The domain that a shipped query read"""


def read_query(name: str) -> Query:
    text = statement(f"queries/{name}")
    purpose, *lines = text.splitlines()
    parameters = {}
    while found := DEFAULT_LINE.fullmatch(lines[0]):
        default = found[1][1:-1] if found[1].startswith("'") else json.loads(found[1])
        parameters[found[2]] = Parameter(default, found[3])
        lines.pop(0)
    head = "WITH " + ", ".join(f"${name} AS {name}" for name in parameters)
    return Query(name, purpose.removeprefix("// "), parameters, text, "\n".join([head, *lines]))


@cache
def library() -> dict[str, Query]:
    names = sorted(path.stem for path in (CYPHER_DIR / "queries").glob("*.cypher"))
    return {name: read_query(name) for name in names}


def find_query(name: str) -> Query:
    if name not in library():
        close = "".join(f" Did you mean {each}?" for each in difflib.get_close_matches(name, library(), 1))
        raise InputError(f"There is no shipped query {name!r}.{close} `rttp query` lists them.")
    return library()[name]


def is_name(text: str) -> bool:
    """No Cypher statement is a single word."""
    return re.fullmatch(r"[\w.-]*", text) is not None


def typed(text: str) -> Any:
    """What `text` says as JSON, where Neo4j can hold that; otherwise the text itself."""

    def number(digits: str) -> int | float:
        value = int(digits) if digits.lstrip("-").isdigit() else float(digits)
        if abs(value) > LARGEST_INTEGER or math.isnan(value):
            raise ValueError(digits)
        return value

    try:
        return json.loads(text, parse_int=number, parse_float=number, parse_constant=number)
    except ValueError:
        return text


def answer(graph: "Graph", text: str, domain: str | None, given: "Row") -> Answer:
    """Run a shipped query on one refresh of one domain, or any Cypher, where `domain` is `$domain`."""
    from rttp_graph.graph.domains import read_between_publications, read_whole

    if not is_name(text):
        parameters = given if domain is None else {**given, "domain": domain}
        return Answer(*read_between_publications(graph, lambda: graph.query(text, parameters)))
    query = find_query(text)
    arguments = query.arguments(given)

    def read(state: "Row") -> Answer:
        return Answer(*graph.query(query.bound, arguments | {"domain": state["domain"]}), state)

    return read_whole(graph, given.get("domain") if domain is None else domain, read)
