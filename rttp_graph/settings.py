"""What a user can choose about the method."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Measure = Literal["citations", "papers"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    method: Literal["default", "paper"] = "default"
    topics: int | None = Field(
        default=None, ge=2, le=500, description="Number of topics; unset follows the data"
    )
    seed: int = Field(default=0, ge=0, lt=2**32)
    encoder: str | None = Field(default=None, description="A sentence-transformers name or folder")
    measure: Measure | None = Field(
        default=None, description="Unset means citations where the corpus has them"
    )
    model: str | None = Field(
        default=None, description="The forecaster to publish; unset means the method's EPN"
    )
    horizon: int = Field(default=3, ge=1, le=3, description="Years to forecast")
