"""Count the requests that a 30,000-paper domain makes, against the tests' loopback services.

Run from the repository's root: python -m benchmarks.requests_budget
"""

import os
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from upath import UPath

from rttp_graph.config import load_config
from rttp_graph.sources import harvest
from tests.sources.fake_data import volume
from tests.sources.fake_services import FakeServices

VENUES, FIRST_YEAR, EDITION_SIZE = ["a", "b", "c", "d"], 2012, 500
RUNS = {
    "First run": date(2027, 1, 1),
    "Again, the same day": date(2027, 1, 1),
    "The next day": date(2027, 1, 2),
    "A year later": date(2028, 1, 1),
}


def main(folder: Path) -> None:
    os.environ["RTTP_HOME"] = str(folder)
    os.environ.pop("OPENALEX_API_KEY", None)
    papers = [
        paper
        for name in VENUES
        for year in range(FIRST_YEAR, 2028)
        for paper in volume(f"conf/{name}/{name}{year}", year, EDITION_SIZE)
    ]
    print("| Run | Papers | With a count | DBLP site | DBLP SPARQL | OpenAlex |\n|---|---|---|---|---|---|")
    with FakeServices(papers) as fake:
        path = fake.write_config(folder, f"[domains.d]\nvenues = {VENUES}\nfirst_year = {FIRST_YEAR}")
        domain, store = load_config(path).domain("d"), UPath(folder / "store")
        services = [fake.site, fake.sparql, fake.openalex]
        for name, today in RUNS.items():
            fake.openalex.budget = 1000
            for year in domain.years(today):
                harvest.harvest_year(domain, year, store, today)
            harvest.refresh_citations(domain, store, today)
            counts = harvest.assemble(domain, store, today).papers.citations
            figures = [len(counts), counts.count(), *(len(service.log) for service in services)]
            print(f"| {name} | {' | '.join(f'{figure:,}' for figure in figures)} |", flush=True)
            for service in services:
                service.log.clear()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
