"""Inspect's messages: made from what an episode shows, thinned for a request, and kept as a trajectory."""

import base64
from collections.abc import Sequence

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageTool,
    Content,
    ContentImage,
    ContentReasoning,
    ContentText,
)

from harness.calibration.attempts.modes import Observation
from harness.calibration.results.trajectories import CallMade, Message, picture_path

# To edit an earlier message costs the provider's prompt cache and the model's earlier thinking, so it is done rarely.
PICTURES_REMOVED_AT_ONCE = 20
_PNG = "data:image/png;base64,"


def content_of(seen: Observation) -> str | list[Content]:
    if seen.png is None:
        return seen.text
    image = ContentImage(image=_PNG + base64.b64encode(seen.png).decode())
    return [ContentText(text=seen.text), image] if seen.text else [image]


def with_recent_pictures(messages: Sequence[ChatMessage], kept: int) -> list[ChatMessage]:
    """At least the last `kept` stay."""
    shown = [at for at, message in enumerate(messages) if _images(message)]
    spare = max(len(shown) - kept, 0)
    old = set(shown[: spare - spare % PICTURES_REMOVED_AT_ONCE])
    return [
        message.model_copy(update={"content": f"{message.text}\n(picture removed)"}) if at in old else message
        for at, message in enumerate(messages)
    ]


def recorded(messages: Sequence[ChatMessage]) -> tuple[list[Message], dict[str, bytes]]:
    """With their pictures, by path."""
    kept, pictures = [], dict[str, bytes]()
    for message in messages:
        pngs = (base64.b64decode(image.image.removeprefix(_PNG)) for image in _images(message))
        pictures |= (own := {picture_path(png): png for png in pngs})
        if isinstance(message, ChatMessageAssistant):
            thoughts = (part for part in message.content_list if isinstance(part, ContentReasoning))
            reasoning = "\n".join((each.summary or "") if each.redacted else each.reasoning for each in thoughts)
            calls = [CallMade(id=c.id, name=c.function, arguments=c.arguments) for c in message.tool_calls or ()]
            kept.append(Message(role="assistant", text=message.text, reasoning=reasoning, calls=calls))
        elif isinstance(message, ChatMessageTool):
            kept.append(Message(role="tool", text=message.text, answers=message.tool_call_id, pictures=[*own]))
        else:
            kept.append(Message(role="user", text=message.text, pictures=[*own]))
    return kept, pictures


def _images(message: ChatMessage) -> list[ContentImage]:
    return [part for part in message.content_list if isinstance(part, ContentImage)]
