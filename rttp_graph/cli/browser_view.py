"""What `rttp browser` shows."""

import os
import sys
import webbrowser
from urllib.parse import quote, urlencode

from rttp_graph.cli.options import say
from rttp_graph.graph.address import Address, configured_address, find_address
from rttp_graph.graph.local.server import LocalServer


def show_browser(launch: bool) -> None:
    address = find_address()
    url = login_url(address)
    if configured_address():
        password = "the one in NEO4J_PASSWORD"
    else:  # output that is not a terminal may end up in a log
        password = address.password if sys.stdout.isatty() else f"in {LocalServer().password_file}"
    print(f"Neo4j Browser: {url}\nUsername: {address.username}\nPassword: {password}", flush=True)
    if configured_address():
        say("If this server shows no guide, `python -m rttp_graph.graph.guide` serves it.")
    if launch and not webbrowser.open(url):
        say("No web browser opened. Open the address yourself.")


def login_url(address: Address) -> str:
    """Fills in the login form, all but the password. A Browser address that the user gave stays as it is."""
    if configured_address() and os.environ.get("NEO4J_BROWSER_URL"):
        return address.browser_url
    server = address.uri.replace("://", f"://{quote(address.username, safe='')}@", 1)
    chosen = {"dbms": server} | ({"db": address.database} if address.database else {})
    return f"{address.browser_url}?{urlencode(chosen, safe=':/@')}"
