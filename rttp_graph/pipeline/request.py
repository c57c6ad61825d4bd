"""What a user asks of a run."""

import hashlib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from rttp_graph.config import Config
from rttp_graph.errors import InputError
from rttp_graph.graph.statements import CYPHER_DIR
from rttp_graph.settings import Settings
from rttp_graph.sources.demo_topics import TOPICS
from rttp_graph.topics.corrections import Corrections, read_corrections

DEMO_DOMAIN = "demo"
CORRECTIONS_FILE = "corrections.toml"


class Request(BaseModel):
    settings: Settings = Settings()
    corrections: Corrections = Corrections()
    replace: bool = False
    realign: bool = False

    def digest(self) -> "hashlib._Hash":
        """Of all that decides the results besides the data: settings, corrections and the code."""
        digest = hashlib.sha256(self.model_dump_json(include={"settings", "corrections"}).encode())
        for source in sorted({*Path(__file__).parents[1].rglob("*.py"), *CYPHER_DIR.rglob("*.cypher")}):
            digest.update(source.read_bytes())
        return digest


def project_request(
    config: Config,
    domain: str,
    *,
    synthetic: bool = False,
    replace: bool = False,
    realign: bool = False,
    **chosen: Any,
) -> Request:
    """The project's settings and corrections for a domain; settings in `chosen` win unless they are None."""
    defaults = Settings(topics=len(TOPICS)) if synthetic else Settings()
    settings = config.domains[domain].settings if domain in config.domains else defaults
    return Request(
        settings=override(settings, **chosen),
        corrections=read_corrections(config.folder / CORRECTIONS_FILE, domain),
        replace=replace,
        realign=realign,
    )


def override(settings: Settings, **chosen: Any) -> Settings:
    given = {name: value for name, value in chosen.items() if value is not None}
    try:
        return Settings(**settings.model_dump() | given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]} cannot be {fault['input']!r}: {fault['msg']}.") from None
