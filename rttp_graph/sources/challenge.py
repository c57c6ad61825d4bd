"""Recognise the bot check that DBLP serves, often with status 200, in place of what was asked for."""

import re

MARKER = re.compile(rb"/\.within\.website/|anubis_challenge|Making sure you.{1,6}re not a bot")
# A paper's title or abstract may quote a marker.
CONTENT = re.compile(rb'\A\s*[\[{]|<dblpcites|class="entry ')


def is_challenge(body: bytes) -> bool:
    return b"<" in body and not CONTENT.search(body) and bool(MARKER.search(body))
