"""The commands on the real corpora, and the whole job beside BERTopic plus statsforecast.

python -m benchmarks.commands

Every first run has an empty embedding cache. Models are on disk and the server is up.
"""

import os
import shutil
import statistics
import sys
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from benchmarks.support import CORPORA, RTTP, measure, print_row, scratch_home

PEER = [sys.executable, Path(__file__).with_name("peer_job.py"), CORPORA / "databases/papers.csv", 24]


def median_seconds(*command: object) -> str:
    return f"{statistics.median(measure(*command).seconds for _ in range(5)):.2f}"


def time_server(home: Path) -> None:
    with patch.dict(os.environ, RTTP_CACHE=str(home / "downloads")):
        print_row("First `rttp up`, with the download", f"{measure(*RTTP, 'up').seconds:.1f}", "")
        print_row("`rttp down`", f"{measure(*RTTP, 'down').seconds:.1f}", "")
        print_row("Later `rttp up`", f"{measure(*RTTP, 'up').seconds:.1f}", "")


def time_run(home: Path, label: str, *arguments: object, cold: bool = True) -> float:
    if cold:
        shutil.rmtree(home / "embeddings", ignore_errors=True)
    cost = measure(*RTTP, "run", *arguments)
    print_row(label, f"{cost.seconds:.1f}", f"{cost.gigabytes:.1f}")
    return cost.seconds


def main() -> None:
    print_row("Command", "Seconds", "Python's peak, GB", header=True)
    with scratch_home() as home:
        time_server(home)
        for name in ("architecture", "web", "visualization", "databases"):
            first = time_run(home, f"`rttp run` on `{name}`", CORPORA / name, "--domain", name)
        arguments = [CORPORA / "databases", "--domain", "databases"]
        unchanged = time_run(home, "The same again, nothing changed", *arguments, cold=False)
        papers = pd.read_csv(CORPORA / "databases/papers.csv", dtype=str, keep_default_na=False)
        papers[papers.year < papers.year.max()].to_csv("earlier.csv", index=False)
        shutil.rmtree(home / "embeddings")
        measure(*RTTP, "run", "earlier.csv", "--domain", "growing")
        grown = time_run(
            home, "`databases` with its last year added", arguments[0], "--domain", "growing", cold=False
        )
        for name in ("architecture", "databases"):
            label = f"`rttp run --method paper` on `{name}`"
            time_run(home, label, CORPORA / name, "--domain", f"{name}-paper", "--method", "paper")
        print_row("`rttp --help`", median_seconds(*RTTP, "--help"), "")
        for command in (["forecast"], ["export", "--out", "tables"], ["backup", "--out", "saved.zip"]):
            seconds = median_seconds(*RTTP, *command, "--domain", "databases")
            print_row(f"`rttp {command[0]}` on `databases`", seconds, "")
        measure(*PEER)  # the peers compile on their first run
        peer = measure(*PEER)
        print_row("BERTopic and statsforecast on `databases`", f"{peer.seconds:.1f}", f"{peer.gigabytes:.1f}")
    print(f"\nAgainst the first run on `databases`, the peers take {peer.seconds / first:.1f}× as long;")
    print(f"a new year is {first / grown:.1f}× faster, and no change {first / unchanged:.1f}×.")


if __name__ == "__main__":
    main()
