"""`rttp.toml`: the domains to follow, their sources and their settings."""

from rttp_graph.config.file import load_config, write_template
from rttp_graph.config.schema import PRESETS, Config, DomainConfig, Services, Venue

__all__ = ["PRESETS", "Config", "DomainConfig", "Services", "Venue", "load_config", "write_template"]
