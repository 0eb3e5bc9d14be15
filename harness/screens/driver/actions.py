"""The computer-use tools. Each model's docstring and fields are what an agent is told of it."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from harness.environment import ToolSchema
from harness.schema.submission import causes

MAX_TEXT = 200_000  # Enough to paste every match of the largest task.


class Gesture(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Pointed(Gesture):
    x: Annotated[int, Field(ge=0, description="Pixels from the left of the screenshot")]
    y: Annotated[int, Field(ge=0, description="Pixels from the top of the screenshot")]


class Screenshot(Gesture):
    """Shows the window. Every other tool also shows it, after acting."""


class Click(Pointed):
    """Clicks at a point."""


class DoubleClick(Pointed):
    """Double-clicks at a point."""


class Type(Gesture):
    """Types text where the cursor is. A tab presses Tab, and a line break Enter."""

    text: Annotated[str, Field(max_length=MAX_TEXT)]


class Key(Gesture):
    """Presses a key or a chord, such as Enter, Tab, PageDown or Control+a."""

    key: Annotated[str, Field(min_length=1, max_length=40)]


class Scroll(Pointed):
    """Turns the mouse wheel over a point."""

    down: Annotated[int, Field(ge=-20_000, le=20_000, description="Pixels; negative scrolls up")] = 0
    right: Annotated[int, Field(ge=-20_000, le=20_000, description="Pixels; negative scrolls left")] = 0


class Select(Pointed):
    """Chooses an option, by its label, in the drop-down list at a point."""

    option: Annotated[str, Field(max_length=1000)]


class Fill(Pointed):
    """Replaces all the text of the field at a point."""

    text: Annotated[str, Field(max_length=MAX_TEXT)]


class Navigate(Gesture):
    """Opens a page of the back office by its path, such as /ledger/journal. No other site can be reached."""

    path: Annotated[str, Field(max_length=2000)]


class Back(Gesture):
    """Goes back one page."""


class Finish(Gesture):
    """Ends the episode. Only what the back office has recorded is graded, so close or escalate the period first."""


GESTURES: Mapping[str, type[Gesture]] = {
    "screenshot": Screenshot,
    "click": Click,
    "double_click": DoubleClick,
    "type": Type,
    "key": Key,
    "scroll": Scroll,
    "select": Select,
    "fill": Fill,
    "navigate": Navigate,
    "back": Back,
    "finish": Finish,
}


class Impossible(Exception):
    """An action that cannot be done. The message is for the agent."""


@cache
def gesture_schemas() -> tuple[ToolSchema, ...]:
    def schema(name: str, gesture: type[Gesture]) -> ToolSchema:
        described = gesture.model_json_schema()
        about = described.pop("description")
        return ToolSchema(name=name, description=about, input_schema=described, read_only=gesture is Screenshot)

    return tuple(schema(*named) for named in GESTURES.items())


def parse_gesture(tool: str, arguments: Mapping[str, object]) -> Gesture:
    if tool not in GESTURES:
        raise Impossible(f"There is no such tool. The tools are {', '.join(GESTURES)}.")
    try:
        return GESTURES[tool].model_validate(arguments)
    except ValidationError as error:
        takes = ", ".join(GESTURES[tool].model_fields) or "no arguments"
        raise Impossible(f"{'; '.join(causes(error)[:5])}. {tool} takes {takes}.") from None
