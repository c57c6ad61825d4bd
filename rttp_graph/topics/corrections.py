"""The user's corrections to headings and topics, and the file that holds them."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StringConstraints, ValidationError

from rttp_graph.errors import InputError

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
TopicName = StrictInt | Text
"""A topic's id, its generated label, or the label that `rename` gives it"""


class Corrections(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    rename: dict[Text, Text] = Field(default={}, description="Topic -> its label")
    merge: list[Annotated[list[TopicName], Field(min_length=2)]] = Field(
        default=[], description="Groups of topics; the first of each absorbs the others"
    )
    pin: dict[Text, TopicName] = Field(default={}, description="Heading -> the topic of its papers")
    kind: dict[Text, Literal["topical", "catch-all", "not-research"]] = Field(
        default={}, description="Heading -> its kind"
    )
    synonyms: dict[Text, Text] = Field(default={}, description="Acronym or synonym -> the preferred words")


def read_corrections(path: Path, domain: str) -> Corrections:
    """The domain's table in a TOML file. A missing file or table holds no corrections."""
    try:
        tables = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return Corrections()
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}. Save it as valid TOML in UTF-8.") from error
    for name, table in tables.items():
        is_domain = isinstance(table, dict) and set(table) <= set(Corrections.model_fields)
        if name in Corrections.model_fields and not is_domain:
            raise InputError(f"{path}: '{name}' belongs to no domain. Put it under [{domain}].")
    try:
        return Corrections.model_validate(tables.get(domain, {}))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, (domain, *fault["loc"][:2])))
        allowed = ", ".join(Corrections.model_fields)
        raise InputError(f"{path}, {place}: {fault['msg']}. A domain's table may hold {allowed}.") from error
