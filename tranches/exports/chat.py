"""Models' episodes as messages with tool calls, in the form that TRL's SFT trainer loads."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from harness.calibration.results.trajectories import Message, ModelTrajectory


@dataclass(frozen=True)
class ChatEpisode:
    trajectory: ModelTrajectory
    run: Path  # The folder in which the paths of its pictures start.
    split: str

    @property
    def pictures(self) -> list[Path]:
        return [self.run / path for message in self.trajectory.messages for path in message.pictures]


def write_chats(episodes: Sequence[ChatEpisode], out: Path) -> dict[str, int]:
    """Gives the episodes in each file. Those with pictures are kept apart, since only a vision model can take them."""
    counts: dict[str, int] = {}
    for episode in episodes:
        name = f"{episode.split}{'.pictures' if episode.pictures else ''}.jsonl"
        for picture in episode.pictures:
            (out / "pictures").mkdir(exist_ok=True)
            shutil.copyfile(picture, out / "pictures" / picture.name)
        with (out / name).open("ab") as file:
            file.write(f"{json.dumps(_row(episode))}\n".encode())
        counts[name] = counts.get(name, 0) + 1
    return counts


def _row(episode: ChatEpisode) -> dict[str, object]:
    made = episode.trajectory
    row: dict[str, object] = {"instance_id": made.instance_id, "model": made.model, "mode": made.mode}
    row["messages"] = messages = list(_messages(made.messages))
    row["tools"] = [
        {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.input_schema}}
        for t in made.tools
    ]
    if episode.pictures:
        row["images"] = [f"pictures/{picture.name}" for picture in episode.pictures]
        for message in messages:
            if isinstance(message["content"], str):
                message["content"] = [{"type": "text", "text": message["content"]}]
    return row


def _messages(messages: Sequence[Message]) -> Iterator[dict[str, Any]]:
    """TRL puts no picture in a tool's reply, so pictures follow a turn's replies, as from the user."""
    names = dict[str | None, str]()
    for _, turn in groupby(messages, lambda message: message.role):
        pictures = 0
        for message in turn:
            said: dict[str, Any] = {"role": message.role, "content": message.text}
            names |= {call.id: call.name for call in message.calls}
            if message.reasoning:
                said["reasoning_content"] = message.reasoning
            if message.calls:
                functions = ({"name": call.name, "arguments": call.arguments} for call in message.calls)
                said["tool_calls"] = [{"type": "function", "function": function} for function in functions]
            if message.answers:
                said["name"] = names[message.answers]
            pictures += len(message.pictures)
            yield said
        if pictures:
            yield {"role": "user", "content": [{"type": "image"}] * pictures}
