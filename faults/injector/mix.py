"""The settings that say which tasks a tranche holds."""

from typing import Annotated, get_args

from pydantic import BaseModel, Field, field_validator

from faults.injection import BANK, CLOSE
from faults.injector.linked_kinds import LEVEL, LINKED_FAMILIES, LINKED_KINDS
from faults.kinds import KINDS
from faults.months.month import MAX_JOURNAL_LINES
from faults.policy import MOST_ERRORS
from harness.schema.tables import Family

LEVELS = tuple(MOST_ERRORS)
FAMILIES: tuple[Family, ...] = get_args(Family)
KIND_NAMES = (*KINDS, *LINKED_KINDS)
DEFAULT_LEVELS = {2: 1.0, 3: 1.0}
CLEAN_SHARE = 0.05
Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Mix(BaseModel):
    level: int | None = None  # One level only; short for `levels`.
    levels: dict[int, Weight] = {}  # Left empty: the default, in which other levels make up for one that falls short.
    kinds: dict[str, Weight] = {}  # Left empty: all, in equal shares.
    families: list[Family] = list(FAMILIES)
    clean_share: Annotated[float, Field(ge=0, le=1)] = CLEAN_SHARE
    max_lines: int = MAX_JOURNAL_LINES
    each_family: bool = False  # Whether one task of each family comes before the shares.

    @field_validator("kinds")
    @classmethod
    def _known_kinds(cls, kinds: dict[str, float]) -> dict[str, float]:
        if unknown := kinds.keys() - KIND_NAMES:
            raise ValueError(f"no such kind: {min(unknown)}")
        return kinds

    @property
    def chosen_levels(self) -> dict[int, float]:
        return {self.level: 1.0} if self.level else self.levels

    def weights(self, level: int) -> dict[str, float]:
        """Of the kinds that may lead a task of this level in one of the families."""
        return {
            name: self.kinds.get(name, 1.0)
            for name in KIND_NAMES
            if (name in self.kinds or not self.kinds)
            and (name not in KINDS or level in KINDS[name].levels)
            and self.families_for(name, level)
        }

    def families_for(self, kind: str, level: int) -> list[Family]:
        """A whole close is never only about duplicates or corrections. A clean month is of no linked family."""
        if kind in LINKED_KINDS:
            return [f for f in self.families if (f, level) == (LINKED_KINDS[kind].family, LEVEL)]
        fitting = (*KINDS[kind].families, CLOSE) if kind in KINDS else [f for f in FAMILIES if f not in LINKED_FAMILIES]
        return [f for f in fitting if f in self.families and (level < 3 or f in (CLOSE, BANK))]
