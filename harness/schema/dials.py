"""What sets how hard a full close is, and the named settings. None of them makes a task ambiguous."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from harness.schema.submission import Frozen

MOST_MONTHS, MOST_RARE_CUES = 12, 16
Size = Literal["small", "standard", "large"]
Guidance = Literal["guided", "usual", "terse"]
Scatter = Literal["together", "apart", "buried"]
Preset = Literal["easy", "medium", "standard", "hard", "hardest"]
Months = Annotated[int, Field(ge=1, le=MOST_MONTHS)]
Share = Annotated[float, Field(ge=0, le=1)]
RareCues = Annotated[int, Field(ge=0, le=MOST_RARE_CUES)]


class Dials(Frozen):
    """How hard a full close was set to be."""

    size: Size = "standard"  # About 10, 40 or 300 matters a month.
    months: Months = 1  # Closed in turn, in one episode.
    guidance: Guidance = "usual"  # How much the brief and the manual say.
    inferred: Share = 0.5  # Of the methods that the closed months settle, the share that the manual leaves to them.
    scatter: Scatter = "apart"  # How far apart a matter's files lie.
    presentation: Share = 0.06  # The share of files, routine or not, in which presentation carries meaning.
    rare_cues: RareCues = 0  # Up to so many more ways of presentation, each used once and on a fact that is needed.


PRESETS: Mapping[Preset, Dials] = {
    "easy": Dials(size="small", guidance="guided", inferred=0, scatter="together", presentation=0),
    "medium": Dials(size="small", inferred=0),
    "standard": Dials(),
    "hard": Dials(guidance="terse", inferred=1, scatter="buried", presentation=0, rare_cues=12),
    "hardest": Dials(months=12, guidance="terse", inferred=1, scatter="buried", presentation=0, rare_cues=6),
}
