"""What `rttp.toml` may hold."""

import hashlib
import os
import re
from datetime import UTC, date, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    field_validator,
    model_validator,
)

from rttp_graph.errors import InputError
from rttp_graph.paths import home_dir
from rttp_graph.settings import Settings
from rttp_graph.sources.dblp import streams

PRESETS: dict[str, dict[str, Any]] = {
    "DBDM": {"venues": ["CIKM", "ICDE", "SIGIR", "SIGMOD"], "settings": {"topics": 24}},
    "CAPP": {"venues": ["ASPLOS", "ATC", "ISCA", "MICRO", "PPoPP"], "settings": {"topics": 10}},
}
CRON_RANGES = {"minute": (0, 59), "hour": (0, 23), "day": (1, 31), "month": (1, 12), "weekday": (0, 7)}
CRON_TERM = re.compile(r"(?:\*|(\d+)(?:-(\d+))?)(?:/[1-9]\d*)?")


def utc_today() -> date:
    """Budgets and schedules turn over at midnight UTC."""
    return datetime.now(UTC).date()


def _base_url(url: str) -> str:
    if re.search(r"[@?#]", url):
        raise ValueError("must hold no password, key or query; keys come from the environment")
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[!-~]*)?", url, re.ASCII):
        raise ValueError("must be an http:// or https:// address")
    return url.rstrip("/")


def _cron(schedule: str) -> str:
    fields = schedule.split()
    if len(fields) != len(CRON_RANGES):
        raise ValueError('must be five cron fields, such as "0 0 1 1 *"')
    for field, (name, (low, high)) in zip(fields, CRON_RANGES.items(), strict=True):
        for term in map(CRON_TERM.fullmatch, field.split(",")):
            if not term or not all(low <= int(number) <= high for number in term.groups() if number):
                raise ValueError(f"the {name} must be * or numbers from {low} to {high}")
    return " ".join(fields)


BaseUrl = Annotated[str, AfterValidator(_base_url)]
Year = Annotated[int, Field(ge=1936, le=2100, strict=True)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Services(Table):
    dblp: BaseUrl = "https://dblp.org"
    sparql: BaseUrl = "https://sparql.dblp.org/sparql"
    openalex: BaseUrl = "https://api.openalex.org"
    semanticscholar: BaseUrl = "https://api.semanticscholar.org"
    timeout: float = Field(default=60, gt=0, le=3600, strict=True)
    retries: int = Field(default=5, ge=0, le=20, strict=True)


class Venue(Table):
    name: str = Field(min_length=1)
    stream: str
    workshops: bool = Field(False, strict=True)
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_name_or_stream(cls, given: Any) -> Any:
        if isinstance(given, str):
            given = {"stream" if "/" in given else "name": given}
        if isinstance(given, dict) and isinstance(name := given.get("name"), str):
            known = {usual.casefold(): stream for usual, stream in streams.STREAM_OF.items()}
            return {"stream": known.get(name.casefold(), f"conf/{name.lower()}"), **given}
        if isinstance(given, dict) and isinstance(given.get("stream"), str):
            return {"name": streams.venue_name(given["stream"]), **given}
        return given

    @field_validator("stream")
    @classmethod
    def _is_a_stream(cls, stream: str) -> str:
        if not re.fullmatch(streams.STREAM, stream, re.ASCII):
            raise ValueError('must be a DBLP stream, as in { name = "S&P", stream = "conf/sp" }')
        if conferences := [name for name, journal in streams.JOURNAL_OF.items() if journal == stream]:
            raise ValueError(
                f"name the conference instead: {' or '.join(map(streams.venue_name, conferences))}"
            )
        return stream

    def wants(self, toc: str, main: bool) -> bool:
        slug = streams.last_part(toc)
        if any(fnmatchcase(slug, pattern) for pattern in self.exclude):
            return False
        return main or self.workshops or any(fnmatchcase(slug, pattern) for pattern in self.include)


class DomainConfig(Table):
    venues: tuple[Venue, ...] = ()
    first_year: Year = 2010
    last_year: Year | None = None
    paths: list[Path] = []
    pages: Path | None = None
    citations: Literal["openalex", "semanticscholar", "none"] | None = None
    settings: Settings = Settings.model_validate({})
    _name: str = PrivateAttr("")
    _folder: Path = PrivateAttr(default_factory=Path.cwd)
    _services: Services = PrivateAttr(default_factory=Services)

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: Any) -> Any:
        if not isinstance(given, dict) or "preset" not in given:
            return given
        own = {key: value for key, value in given.items() if key != "preset"}
        preset = PRESETS[preset_name(str(given["preset"]))]
        if isinstance(settings := own.get("settings"), dict):
            own["settings"] = preset["settings"] | settings
        return preset | own

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not (self.venues or self.paths or self.pages):
            raise ValueError("needs venues, paths, pages or a preset")
        if self.last_year is not None and self.last_year < self.first_year:
            raise ValueError(f"last_year {self.last_year} is before first_year {self.first_year}")
        for labels in ([v.stream for v in self.venues], [v.name.casefold() for v in self.venues]):
            if repeated := [label for label in labels if labels.count(label) > 1]:
                raise ValueError(f"venues lists {repeated[0]} twice")
        return self

    @property
    def name(self) -> str:
        return self._name

    @property
    def services(self) -> Services:
        return self._services

    @property
    def pages_folder(self) -> Path:
        """Where the user saves DBLP's contents pages."""
        readable = re.sub(r"[^a-z0-9]+", "-", self.name.lower())[:40]
        digest = hashlib.sha256(self.name.encode()).hexdigest()[:8]
        return self.pages or self._folder / "pages" / f"{readable}-{digest}".lstrip("-")

    @property
    def citation_source(self) -> str | None:
        """The service that counts citations. A domain of local files uses none unless it names one."""
        chosen = self.citations or ("openalex" if self.venues else "none")
        return None if chosen == "none" else chosen

    def years(self, today: date | None = None) -> list[int]:
        """The years to harvest. The running year lacks some venues, so only `last_year` lets it in."""
        now = (today or utc_today()).year
        last = min(self.last_year or now - 1, now)
        return list(range(self.first_year, last + 1)) if self.venues else []

    def placed(self, name: str, folder: Path, services: Services) -> "DomainConfig":
        """A copy that knows its name and services, with paths resolved from `folder`."""
        paths = [folder / path.expanduser() for path in self.paths]
        pages = self.pages and folder / self.pages.expanduser()
        settings = self.settings
        if settings.encoder and (encoder := folder / Path(settings.encoder).expanduser()).is_dir():
            settings = settings.model_copy(update={"encoder": str(encoder)})
        domain = self.model_copy(update={"paths": paths, "pages": pages, "settings": settings})
        domain._name, domain._folder, domain._services = name, folder, services
        return domain


class Config(Table):
    schedule: Annotated[str, AfterValidator(_cron)] = "0 0 1 1 *"
    given_storage: str | None = Field(default=None, alias="storage", min_length=1, repr=False)
    services: Services = Services()
    domains: dict[Annotated[str, Field(pattern=r"\S")], DomainConfig] = {}
    _folder: Path = PrivateAttr(default_factory=Path.cwd)

    @property
    def folder(self) -> Path:
        return self._folder

    @property
    def storage(self) -> str:
        """An fsspec URL or an absolute folder."""
        override = os.environ.get("RTTP_STORAGE")
        given = override or self.given_storage or str(home_dir() / "storage")
        base = Path.cwd() if override else self.folder
        return given if "://" in given else str(base / Path(given).expanduser())

    def domain(self, name: str) -> DomainConfig:
        if name not in self.domains:
            known = ", ".join(map(repr, self.domains))
            remedy = f"It has {known}." if known else "Write one with `rttp init`."
            raise InputError(f"The configuration has no domain {name!r}. {remedy}")
        return self.domains[name]

    def placed(self, folder: Path) -> "Config":
        domains = {name: domain.placed(name, folder, self.services) for name, domain in self.domains.items()}
        config = self.model_copy(update={"domains": domains})
        config._folder = folder
        return config


def preset_name(given: str) -> str:
    if given.upper() not in PRESETS:
        raise ValueError(f"preset {given!r} is unknown; choose {' or '.join(PRESETS)}")
    return given.upper()
