"""How quickly the shipped queries, the report and the reading commands answer, on the real corpora.

python -m benchmarks.answers [CORPUS...]
"""

import sys
import time

import numpy as np

from benchmarks.support import CORPORA, RTTP, measure, print_row, scratch_home
from rttp_graph.graph.connection import Graph
from rttp_graph.graph.library import library

WARM_UP, REPEATS = 5, 40
COMMAND_REPEATS = 3


def slowest_query(graph: Graph, domain: str) -> tuple[float, str]:
    """The largest 95th percentile among the shipped queries, in milliseconds at the client, and its name."""
    percentiles = []
    for name, query in library().items():
        times, arguments = [], query.arguments({}) | {"domain": domain}
        for _ in range(WARM_UP + REPEATS):
            start = time.perf_counter()
            graph.query(query.bound, arguments)
            times.append(time.perf_counter() - start)
        percentiles.append((1000 * float(np.percentile(times[WARM_UP:], 95)), name))
    return max(percentiles)


def median_time(*arguments: object) -> str:
    return f"{np.median([measure(*RTTP, *arguments).seconds for _ in range(COMMAND_REPEATS)]):.2f} s"


def main(corpora: list[str]) -> None:
    with scratch_home() as home:
        for name in corpora:
            measure(*RTTP, "run", CORPORA / name, "--domain", name)
        print_row(
            "Corpus", "Slowest query, p95", "Report", "Its size", "`forecast`", "`topic 1`", header=True
        )
        with Graph() as graph:
            for name in corpora:
                print_row(
                    name,
                    "{:.0f} ms (`{}`)".format(*slowest_query(graph, name)),
                    median_time("report", "--domain", name),
                    f"{(home / 'report.html').stat().st_size / 1e6:.2f} MB",
                    median_time("forecast", "--domain", name),
                    median_time("topic", 1, "--domain", name),
                )
        print(f"\n`rttp --help`: {median_time('--help')}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["architecture", "databases", "visualization", "web"])
