"""What a user can choose about the method."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Measure = Literal["citations", "papers"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    method: Literal["default", "paper"] = "default"
    topics: int | None = Field(None, ge=2, le=500, description="Number of topics; unset follows the data")
    seed: int = Field(0, ge=0, lt=2**32)
    encoder: str | None = Field(None, description="A sentence-transformers name or folder")
    measure: Measure | None = Field(None, description="Unset means citations where the corpus has them")
    model: str | None = Field(None, description="The forecaster to publish; unset means the method's EPN")
    horizon: int = Field(3, ge=1, le=3, description="Years to forecast")
