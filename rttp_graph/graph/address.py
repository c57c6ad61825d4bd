"""Which server to talk to."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from rttp_graph.errors import InputError

BOLT_URI = r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?(\?.*)?"


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None
    browser_url: str


def configured_address() -> Address | None:
    """The user's own server, if NEO4J_URI names one."""
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return None
    if "@" in uri:
        raise InputError("NEO4J_URI holds a login. Move it to NEO4J_USERNAME and NEO4J_PASSWORD.")
    if not re.fullmatch(BOLT_URI, uri):
        raise InputError(
            f"NEO4J_URI is {uri!r}, which is no Bolt address. Set it like bolt://localhost:7687."
        )
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
        os.environ.get("NEO4J_BROWSER_URL") or f"http://{urlsplit(uri).hostname}:7474/browser/",
    )


def find_address() -> Address:
    """The user's own server; else the private one, started if need be."""
    from rttp_graph.graph.local.server import LocalServer

    return configured_address() or LocalServer().start()
