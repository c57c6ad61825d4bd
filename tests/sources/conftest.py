from datetime import date, timedelta

import pytest
from upath import UPath

from rttp_graph.config import load_config
from rttp_graph.sources import harvest, web
from tests.sources.fake_services import FakeServices


class Clock:
    """Sleeping only moves the time."""

    def __init__(self):
        self.now, self.slept = 1.8e9, []

    def sleep(self, seconds):
        self.now += seconds
        self.slept.append(seconds)


class Project:
    """One domain, its store and the services that it asks, on a calendar that the test turns."""

    def __init__(self, fake, folder):
        self.fake, self.folder = fake, folder
        self.store, self.today = UPath(folder / "store"), date(2027, 1, 2)

    def configure(self, venues='["ALPHA", "BETA"]', years=(2020, 2022), more="", **services):
        table = f"[domains.d]\nvenues = {venues}\nfirst_year = {years[0]}\nlast_year = {years[1]}\n{more}"
        self.config = load_config(self.fake.write_config(self.folder, table, **services))
        self.domain = self.config.domain("d")

    def wait(self, days=1):
        self.today += timedelta(days)

    def harvest(self, year):
        return harvest.harvest_year(self.domain, year, self.store, self.today)

    def harvest_all(self):
        return [self.harvest(year) for year in self.domain.years(self.today)]

    def refresh(self):
        return harvest.refresh_citations(self.domain, self.store, self.today)

    def assemble(self):
        return harvest.assemble(self.domain, self.store, self.today)

    def missing(self):
        return harvest.missing_sessions(self.domain, self.store, self.today)

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.store.rglob("*") if path.is_file())


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(web, "time", lambda: clock.now)
    monkeypatch.setattr(web, "sleep", clock.sleep)
    return clock


@pytest.fixture
def start(tmp_path, monkeypatch, clock):
    """start(papers, **configuration) -> Project"""
    monkeypatch.setenv("RTTP_HOME", str(tmp_path / "home"))
    for key in ("OPENALEX_API_KEY", "SEMANTIC_SCHOLAR_API_KEY"):
        monkeypatch.delenv(key, raising=False)
    with FakeServices([]) as fake:

        def started(papers, **configuration):
            fake.serve(papers)
            project = Project(fake, tmp_path)
            project.configure(**configuration)
            return project

        yield started
