"""The `rttp` command. Commands import what they need as they run, so that help stays quick."""

import gc
import io
import os
import sys

import typer

from rttp_graph.cli import answers, operate, running, server
from rttp_graph.errors import RttpError

app = typer.Typer(
    help="Which research topics are rising, which are fading, and how sure that is. Start with `rttp demo`.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for group in (running, answers, server, operate):
    app.add_typer(group.commands)


def main() -> None:
    gc.set_threshold(100_000)  # rows are many small lists with no cycles; the default rescans them often
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="rttp")
    except RttpError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | os.PathLike) else ""
        _fail(f"{place}{error.strerror or error}. Check the path, its permissions and free disk space.")
    finally:
        if "triton" not in sys.modules:  # it would report its uncollected objects as leaks
            gc.freeze()  # or leaving takes half a second, to collect torch's objects


def _fail(message: str) -> None:
    from rttp_graph.output import printable

    sys.exit("Error: " + "\n".join(map(printable, message.splitlines())))
