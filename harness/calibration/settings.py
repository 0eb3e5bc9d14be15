"""The `[calibration]` table of a settings file."""

import tomllib
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from harness.schema.results import HarnessError

TABLE = "calibration"
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(BaseModel):
    """For a million tokens. Cached tokens cost as much as other input, unless they have a price of their own."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    max_pass_rate: Annotated[float, Field(ge=0, le=1)] = 0.5
    min_pass_rate: Annotated[float, Field(ge=0, le=1)] = 0
    frontier: list[str] = []
    prices: dict[str, Price] = {}

    @model_validator(mode="after")
    def _is_a_band(self) -> Self:
        if self.min_pass_rate > self.max_pass_rate:
            raise ValueError("min_pass_rate is above max_pass_rate")
        return self


def read_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig"))[TABLE])
    except KeyError:
        raise HarnessError(f"{path} has no [{TABLE}] table.") from None
    except ValidationError as error:
        causes = (f"{'.'.join(map(str, [TABLE, *each['loc']]))}: {each['msg']}" for each in error.errors())
        raise HarnessError(f"{path}: {'; '.join(causes)}") from None
    except (OSError, ValueError) as error:
        raise HarnessError(f"{path} cannot be read as TOML in UTF-8: {error}") from None
