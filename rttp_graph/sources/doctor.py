"""Ask each service that the configuration uses one small question."""

from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import NamedTuple

from upath import UPath

from rttp_graph.config import Config, Services
from rttp_graph.config.schema import utc_today
from rttp_graph.errors import RttpError
from rttp_graph.sources.citations.refresh import SOURCES, open_source
from rttp_graph.sources.daily import DailyCache
from rttp_graph.sources.dblp.site import Site
from rttp_graph.sources.dblp.sparql import Sparql
from rttp_graph.sources.errors import BlockedError


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str


def check_services(config: Config) -> list[Check]:
    """Without any domain, those that `rttp init` would use. DBLP's hosts are asked for robots.txt first."""
    services = config.services.model_copy(update={"retries": 0, "timeout": min(config.services.timeout, 15)})
    domains = config.domains.values()
    stream = next(
        (venue.stream for domain in domains for venue in domain.venues), "" if domains else "conf/sigmod"
    )
    sources = {domain.citation_source for domain in domains} if domains else {"openalex"}
    with TemporaryDirectory() as folder:
        cache = DailyCache(UPath(folder), utc_today())
        probes: dict[str, Callable[[], str]] = {}
        if stream:
            probes[Site.name] = partial(_site, services, cache, stream)
            probes[Sparql.name] = partial(_sparql, services, cache)
        probes |= {
            kind.name: partial(_citations, services, name)
            for name, kind in SOURCES.items()
            if name in sources
        }
        return [_check(name, probe) for name, probe in probes.items()]


def _check(name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name, True, probe())
    except RttpError as error:
        return Check(name, False, str(error))


def _site(services: Services, cache: DailyCache, stream: str) -> str:
    with Site(services.dblp, services, cache) as site:
        try:
            site.volumes([stream])
        except BlockedError as error:  # nothing is broken: the harvest does without it
            return f"Not used. {error}"
    return "Open, so sessions are harvested too."


def _sparql(services: Services, cache: DailyCache) -> str:
    with Sparql(services.sparql, services, cache) as sparql:
        sparql.select("SELECT ?title WHERE { <https://dblp.org/rec/conf/sigmod/2022> dblp:title ?title }\n")
    return "Answers."


def _citations(services: Services, source: str) -> str:
    with open_source(source, services) as client:
        client.ping()
    return f"Answers, {'with' if client.has_key else 'without'} a key in {client.key_variable}."
