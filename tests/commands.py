"""Run the product as its users do."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from rttp_graph.cli import main

RTTP = [sys.executable, "-m", "rttp_graph"]


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


def rttp(*arguments, fails=False):
    """The real entry point, in this process so that imports and models load once."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    with patch("sys.argv", ["rttp", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    if isinstance(code, str):
        err.write(code)
        code = 1
    assert bool(code) == fails, err.getvalue()
    return Outcome(code, out.getvalue(), err.getvalue())


def cypher(graph, text, **parameters):
    """Rows of a statement that may write."""
    with graph.session() as session:
        return session.run(text, parameters).data()
