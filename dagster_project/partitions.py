"""One partition a domain; harvesting has one for each of its years too."""

import re
from urllib.parse import unquote

import dagster as dg

from rttp_graph.config import Config
from rttp_graph.pipeline.request import DEMO_DOMAIN

REFUSED_IN_KEYS = re.compile(r"[%|,\[\]\x00-\x1f]|\.(?=\.\.)")


def partition_key(domain: str) -> str:
    return REFUSED_IN_KEYS.sub(lambda match: f"%{ord(match[0]):02X}", domain)


def domain_of(key: str) -> str:
    return unquote(key)


def domain_partitions(config: Config) -> dg.StaticPartitionsDefinition:
    """A project that names no domain has the demo."""
    return dg.StaticPartitionsDefinition([partition_key(name) for name in config.domains or [DEMO_DOMAIN]])


def edition_partitions(config: Config) -> dg.MultiPartitionsDefinition | None:
    """None where no domain has venues to harvest."""
    first_years = [domain.first_year for domain in config.domains.values() if domain.venues]
    if not first_years:
        return None
    # The offset makes the running year a partition from its first day.
    years = dg.TimeWindowPartitionsDefinition(
        cron_schedule="0 0 1 1 *", start=str(min(first_years)), fmt="%Y", end_offset=1, timezone="UTC"
    )
    return dg.MultiPartitionsDefinition({"domain": domain_partitions(config), "year": years})
