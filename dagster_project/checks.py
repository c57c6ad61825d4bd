"""Which of `rttp_graph.pipeline.checks` belongs to which asset, and which of them stop a run."""

from collections.abc import Callable
from typing import NamedTuple

import dagster as dg

from rttp_graph.config import Config
from rttp_graph.corpus import Corpus
from rttp_graph.graph.domains import census
from rttp_graph.pipeline import checks
from rttp_graph.pipeline.run import Run

FAULTS_SHOWN = 20


class Check(NamedTuple):
    asset: str
    name: str
    blocking: bool
    description: str
    faults: Callable[[Run, Corpus, Config], list[str]]


def _has_service(run: Run, config: Config) -> bool:
    return run.domain in config.domains and config.domains[run.domain].citation_source is not None


CHECKS = [
    Check(
        "corpus",
        "no_edition_shrank",
        True,
        "No edition has lost a tenth of its papers. Launch with `replace: true` if you mean it.",
        lambda run, corpus, _: checks.shrunken_editions(run.mirror, corpus),
    ),
    Check(
        "corpus",
        "citation_coverage",
        True,
        "Known counts stay known, and a service knows a quarter of the papers. `replace: true` accepts less.",
        lambda run, corpus, config: checks.poor_coverage(run.mirror, corpus, _has_service(run, config)),
    ),
    Check(
        "papers",
        "rows_read_are_written",
        True,
        "The graph holds every paper and session that was read.",
        lambda run, corpus, _: checks.unwritten_rows(corpus, census(run.graph, run.domain)),
    ),
    Check(
        "citations",
        "no_dangling_links",
        True,
        "The graph holds every link between the domain's papers.",
        lambda run, corpus, _: checks.dangling_links(corpus, census(run.graph, run.domain)),
    ),
    Check(
        "popularity",
        "years_are_continuous",
        False,
        "No year is missing, or differs in size from the last by half.",
        lambda run, corpus, _: checks.discontinuities(corpus),
    ),
    Check(
        "forecasts",
        "beats_the_baselines",
        False,
        "On past years, the published model erred less than the simple ones.",
        lambda run, _, __: checks.lost_to_baselines(run.mirror, run.state().get("model", "")),
    ),
]


def check_specs(asset: str) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(check.name, asset=asset, blocking=check.blocking, description=check.description)
        for check in CHECKS
        if check.asset == asset
    ]


def check_results(
    asset: str, run: Run, corpus: Corpus, config: Config, *, accepted: bool = False
) -> list[dg.AssetCheckResult]:
    """Faults that the user has `accepted` only warn."""
    results = []
    for check in (check for check in CHECKS if check.asset == asset):
        faults = check.faults(run, corpus, config)
        stops = check.blocking and not accepted
        results.append(
            dg.AssetCheckResult(
                check_name=check.name,
                passed=not faults,
                severity=dg.AssetCheckSeverity.ERROR if stops else dg.AssetCheckSeverity.WARN,
                metadata={"domain": run.domain, "faults": len(faults), "first": faults[:FAULTS_SHOWN]},
            )
        )
    return results
