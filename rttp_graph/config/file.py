"""Read `rttp.toml`, and write a first one."""

import json
import os
import tomllib
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from string import Template

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rttp_graph.config.schema import PRESETS, Config, DomainConfig, Services, Venue, preset_name
from rttp_graph.errors import InputError
from rttp_graph.settings import Settings

# The table that holds a key, by the number of parts in the key's path.
TABLE_AT_DEPTH: dict[int, type[BaseModel]] = {1: Config, 2: Services, 3: DomainConfig, 4: Settings, 5: Venue}
IN_TOML_TERMS = {"tuple_type": "Input should be a list", "model_type": "Input should be a table"}


def load_config(path: Path | str | None = None) -> Config:
    """`path` defaults to $RTTP_CONFIG, then to ./rttp.toml, which alone may be absent."""
    named = path or os.environ.get("RTTP_CONFIG")
    file = Path(named or "rttp.toml").expanduser().absolute()
    if not named and not file.exists():
        return Config()
    try:
        return Config.model_validate(tomllib.loads(file.read_text("utf-8-sig"))).placed(file.parent)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. `rttp init` writes a new one.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} is not valid TOML: {error}") from None
    except ValidationError as error:
        raise InputError("\n  ".join([f"Correct {file}:", *map(_explain, error.errors())])) from None


def write_template(path: Path | str, preset: str | None = None) -> Path:
    """Write a commented configuration with one preset's domain, DBDM by default."""
    try:
        name = preset_name(preset or "DBDM")
    except ValueError as error:
        raise InputError(f"The {error}.") from None
    text = Template(files(__package__).joinpath("template.toml").read_text("utf-8")).substitute(
        name=name, venues=json.dumps(PRESETS[name]["venues"]), topics=PRESETS[name]["settings"]["topics"]
    )
    try:
        with Path(path).open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists already. Edit it, or move it away first.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return Path(path)


def _explain(fault: ErrorDetails) -> str:
    """Name the key and its value, unless the value could be a secret."""
    where = fault["loc"]
    key = ".".join(map(str, where))
    if fault["type"] == "extra_forbidden":
        return f"{key} is unknown. {_hint(where)}"
    value = fault["input"]
    shown = where[0] not in ("services", "storage") and isinstance(value, str | int | float)
    message = IN_TOML_TERMS.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return f"{key} = {value!r}: {message}" if shown else f"{key}: {message}"


def _hint(where: tuple[int | str, ...]) -> str:
    table, key = TABLE_AT_DEPTH[len(where)], str(where[-1])
    if table is DomainConfig and key in _keys(Settings):
        return f"It belongs in domains.{where[1]}.settings."
    if key in _keys(Config):
        return "It belongs at the top of the file, above every table."
    if close := get_close_matches(key, _keys(table), n=1):
        return f"Did you mean {close[0]}?"
    return f"The keys here are {', '.join(_keys(table))}."


def _keys(table: type[BaseModel]) -> list[str]:
    keys = [field.alias or name for name, field in table.model_fields.items()]
    return [*keys, "preset"] if table is DomainConfig else keys
