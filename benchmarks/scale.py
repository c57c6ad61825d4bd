"""The whole job on generated corpora, through each interface.

python -m benchmarks.scale [PAPERS ...]

A first run has an empty embedding cache. The refresh adds a year and changes two counts in three.
"""

import re
import shutil
import sys
from pathlib import Path

from benchmarks.answers import slowest_query
from benchmarks.support import RTTP, Cost, measure, print_row, scratch_home
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.local.server import LocalServer
from rttp_graph.pipeline.stages import STAGES

ALL_INTERFACES_UP_TO = 100_000
DAGSTER = [sys.executable, "-m", "dagster", "job", "execute", "-m", "dagster_project.definitions"]
OTHER_COMMANDS = [
    "run new --domain cli --topics 30 --realign",
    "report --domain cli --out report.html",
    "export --domain cli --out tables",
    "backtest --domain cli",
    "backup --domain cli --out saved.zip",
    "drop --domain cli --yes",
    "restore saved.zip",
]
IN_MEMORY = "import rttp_graph; rttp_graph.analyze('new', topics=24)"
# In a process of its own: a child's peak memory starts from its parent's.
GENERATE = """
import pathlib, sys
from rttp_graph.sources.demo import demo_tables
papers, links = demo_tables(int(sys.argv[1]), seed=7)
last = papers.year.max()
earlier = papers[papers.year < last].assign(citations=lambda old: (old.citations - old.index % 3).clip(0))
for name, tables in {"new": (papers, links), "old": (earlier, links[links.citing_year < last])}.items():
    pathlib.Path(name).mkdir()
    tables[0].to_csv(f"{name}/papers.csv", index=False)
    tables[1].to_csv(f"{name}/citations.csv", index=False)
"""


def show(papers: int, label: str, cost: Cost) -> None:
    stages = dict(re.findall(r"^  (\w+) +([\d.]+) s$", cost.messages, re.MULTILINE))
    print_row(
        f"{papers:,}",
        label,
        f"{cost.seconds:.1f}",
        *(stages.get(name, "") for name in STAGES),
        f"{cost.gigabytes:.1f}",
    )


def server_peak_gigabytes(server: LocalServer) -> float:
    process = server.process()
    assert process
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) / 1024**2


def time_size(papers: int, home: Path) -> tuple[str, list[Cost]]:
    """Prints the runs, and returns a remark on the server with the costs of the other commands."""
    measure(sys.executable, "-c", GENERATE, papers)
    measure(*RTTP, "up")
    for label, folder in {"First run": "old", "New year": "new", "No change": "new"}.items():
        show(papers, label, measure(*RTTP, "run", folder, "--domain", "cli", "--topics", 24))
    with Graph() as graph:
        milliseconds, query = slowest_query(graph, "cli")
    costs = [measure(*RTTP, *command.split()) for command in OTHER_COMMANDS]
    peak = server_peak_gigabytes(LocalServer())
    remark = f"{papers:,} papers: Neo4j peaks at {peak:.1f} GB; "
    remark += f"the slowest query, {query}, takes {milliseconds:.0f} ms."
    if papers <= ALL_INTERFACES_UP_TO:
        Path("rttp.toml").write_text('[domains.dagster]\npaths = ["new"]\nsettings = { topics = 24 }')
        shutil.rmtree(home / "embeddings")
        show(
            papers,
            "First run, Dagster",
            measure(*DAGSTER, "-j", "refresh", "--tags", '{"dagster/partition": "dagster"}'),
        )
        shutil.rmtree(home / "embeddings")
        show(papers, "Python, in memory", measure(sys.executable, "-c", IN_MEMORY))
    return remark, costs


if __name__ == "__main__":
    print_row("Papers", "Run", "Seconds", *STAGES, "Peak GB", header=True)
    remarks, costs = [], {}
    for size in map(int, sys.argv[1:] or ["10000", "100000", "1000000"]):
        with scratch_home() as folder:
            remark, costs[f"{size:,} papers"] = time_size(size, folder)
            remarks.append(remark)
    print("", *remarks, "", sep="\n")
    print_row("Command", *costs, header=True)
    for command, *each in zip(OTHER_COMMANDS, *costs.values(), strict=True):
        print_row(f"`rttp {command}`", *(f"{cost.seconds:.1f} s, {cost.gigabytes:.1f} GB" for cost in each))
