"""What a released version stored must open in every later one.

`stored/format-N.zip` is a backup that schema version N wrote, after runs on `stored/papers.csv` through 2024
and then 2025. Never write one again: add a migration, and a file for the new version.
"""

from pathlib import Path

import pandas as pd
import pytest

from rttp_graph.graph.schema import SCHEMA_VERSION
from tests.commands import rttp
from tests.pipeline.small import contents

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_stored_domain_opens_and_refreshes_with_its_ids_and_ledger(graph, version):
    domain = f"format-{version}"
    rttp("restore", STORED / f"{domain}.zip")
    before = contents(graph, domain)
    assert {row["year"] for row in rttp("forecast", "--domain", domain, "--format", "json").json()} == {
        2026,
        2027,
        2028,
    }
    rttp("run", STORED / "papers.csv", "--domain", domain, "--topics", 4)
    after = contents(graph, domain)
    assert len(after["Paper"]) == len(pd.read_csv(STORED / "papers.csv"))
    placed = [
        {(edge["source"], edge["target"]) for edge in held["Paper-ABOUT-Topic"]} for held in (before, after)
    ]
    assert len(placed[0] & placed[1]) >= 0.98 * len(placed[0])
    ledger = [{row["key"]: row["share"] for row in held["Forecast"]} for held in (before, after)]
    assert ledger[0].items() < ledger[1].items()
