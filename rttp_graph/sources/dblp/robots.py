"""A DBLP host, asked only what its robots.txt allows and only as fast."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urljoin

import httpx
from protego import Protego

from rttp_graph.config import Services
from rttp_graph.sources.daily import DailyCache
from rttp_graph.sources.errors import BlockedError
from rttp_graph.sources.web import ALTERNATIVES, USER_AGENT, Service

NO_ROBOTS_FILE = (400, 404, 405, 410)


class DblpHost(Service):
    def __init__(self, url: str, services: Services, cache: DailyCache) -> None:
        super().__init__(url, services)
        self.cache = cache

    def check_refusal(self, response: httpx.Response) -> None:
        if response.status_code in (401, 403):
            raise BlockedError(f"{self.name} forbids scripts (HTTP {response.status_code}). {ALTERNATIVES}")

    def allows(self, url: str) -> bool:
        robots = Protego.parse(self.cache.remember(f"robots {self.url}", self._robots_text))
        self.interval = max(self.interval, robots.crawl_delay(USER_AGENT) or 0.0)
        return bool(robots.can_fetch(url, USER_AGENT))

    @contextmanager
    def visiting(self, url: str) -> Iterator[None]:
        """Guards a request for `url`. After one bot check, the host is left alone for the day."""
        if reason := self.cache.get(f"blocked {self.url}"):
            raise BlockedError(reason)
        try:
            if not self.allows(url):
                raise BlockedError(f"{self.name} is closed to scripts by its robots.txt. {ALTERNATIVES}")
            yield
        except BlockedError as error:
            self.cache.put(f"blocked {self.url}", str(error))
            raise

    def _robots_text(self) -> str:
        return self.ask(
            urljoin(self.url, "/robots.txt"),
            lambda reply: reply.text if reply.is_success else "",
            expected=NO_ROBOTS_FILE,
        )
