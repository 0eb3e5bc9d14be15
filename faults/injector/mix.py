"""The settings that say which tasks a tranche holds."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from faults.injector.linked_kinds import LINKED_FAMILIES, LINKED_KINDS
from faults.kinds import KINDS
from faults.months.month import MAX_JOURNAL_LINES
from faults.profiles import FAMILY_PROFILES, LEVEL_PROFILES
from harness.schema.dials import PRESETS, Dials, Guidance, Months, Preset, RareCues, Scatter, Share, Size
from harness.schema.tables import Family

LEVELS = tuple(LEVEL_PROFILES)
FAMILIES: tuple[Family, ...] = tuple(FAMILY_PROFILES)
KIND_NAMES = (*KINDS, *LINKED_KINDS)
DEFAULT_LEVELS = {level: profile.default_share for level, profile in LEVEL_PROFILES.items() if profile.default_share}
CLEAN_SHARE = 0.05
_TAKING_ANY_KIND = tuple(name for name, profile in FAMILY_PROFILES.items() if profile.takes_any_kind)
Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Mix(BaseModel):
    level: int | None = None  # One level only; short for `levels`.
    levels: dict[int, Weight] = {}  # Left empty: the default, in which other levels make up for one that falls short.
    kinds: dict[str, Weight] = {}  # Left empty: all, in equal shares.
    families: list[Family] = list(FAMILIES)
    clean_share: Annotated[float, Field(ge=0, le=1)] = CLEAN_SHARE
    max_lines: int = MAX_JOURNAL_LINES
    each_family: bool = False  # Whether one task of each family comes before the shares.
    pictures: bool = True  # Whether a full close has scans, photographs, ink and stamps.
    preset: Preset = "standard"  # The dials of a full close. Each of those below that is set replaces the preset's.
    size: Size | None = None
    months: Months | None = None
    guidance: Guidance | None = None
    inferred: Share | None = None
    scatter: Scatter | None = None
    presentation: Share | None = None
    rare_cues: RareCues | None = None

    @field_validator("kinds")
    @classmethod
    def _known_kinds(cls, kinds: dict[str, float]) -> dict[str, float]:
        if unknown := kinds.keys() - KIND_NAMES:
            raise ValueError(f"no such kind: {min(unknown)}")
        return kinds

    @model_validator(mode="after")
    def _dials_apply(self) -> Self:
        if self.dials != Dials() and not self.levels_with_matters:
            raise ValueError("a preset or a dial is for the full close, so set level = 4")
        return self

    @property
    def dials(self) -> Dials:
        return PRESETS[self.preset].model_copy(update=self.model_dump(include={*Dials.model_fields}, exclude_none=True))

    @property
    def chosen_levels(self) -> dict[int, float]:
        return {self.level: 1.0} if self.level else self.levels

    @property
    def levels_with_matters(self) -> dict[int, float]:
        """Those asked for whose tasks `scenarios` makes: by level or, where no level was chosen, by family alone."""
        asked = {level for family in self.families for level in FAMILY_PROFILES[family].levels}
        levels = self.chosen_levels or ({} if asked & DEFAULT_LEVELS.keys() else dict.fromkeys(sorted(asked), 1.0))
        return {level: w for level, w in levels.items() if LEVEL_PROFILES[level].has_matters and level in asked}

    @property
    def has_faults(self) -> bool:
        """Whether any other level is asked for."""
        return not self.levels_with_matters or bool(self.chosen_levels.keys() - self.levels_with_matters.keys())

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
        """Those asked for that take this kind at this level. A clean month is of no linked family."""
        if kind in LINKED_KINDS:
            fitting = [LINKED_KINDS[kind].family]
        elif kind in KINDS:
            fitting = [*KINDS[kind].families, *_TAKING_ANY_KIND]
        else:
            fitting = [family for family in FAMILIES if family not in LINKED_FAMILIES]
        return [family for family in fitting if family in self.families and level in FAMILY_PROFILES[family].levels]
