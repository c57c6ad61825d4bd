"""What the benchmarks that need a server share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rttp_graph.graph.local.server import LocalServer

CORPORA = Path(__file__).resolve().parents[2] / "shared/corpora"
RTTP = [sys.executable, "-m", "rttp_graph"]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    messages: str


@contextmanager
def scratch_home() -> Iterator[Path]:
    """A new home and working folder, whose server is stopped at the end. The user's is never touched."""
    for name in [name for name in os.environ if name.startswith("NEO4J_")] + ["RTTP_STORAGE", "RTTP_CONFIG"]:
        os.environ.pop(name, None)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RTTP_HOME"] = folder
        os.chdir(folder)
        try:
            yield Path(folder)
        finally:
            os.chdir(before)
            LocalServer(Path(folder).resolve()).stop()


def measure(*command: object) -> Cost:
    """The wall time and peak memory of a command's own process."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr
    messages = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed:\n{messages}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024**2, messages)


def print_row(*cells: object, header: bool = False) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if header:
        print("|---" * len(cells) + "|")
