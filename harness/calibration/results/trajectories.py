"""What was said and done in a scored attempt. It is kept in its run's folder, and holds what a model wrote."""

import hashlib
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from harness.environment import ToolSchema
from harness.schema.results import HarnessError, Result
from harness.schema.state import State
from harness.schema.submission import Frozen

_FOLDER = "trajectories"


class CallMade(Frozen):
    id: str
    name: str
    arguments: dict[str, Any]


class Message(Frozen):
    role: Literal["user", "assistant", "tool"]
    text: str
    reasoning: str = ""  # As far as the provider shows it.
    calls: list[CallMade] = []
    answers: str | None = None  # The id of the call that a tool's reply is for.
    pictures: list[str] = []  # Paths in the run's folder.


class ModelTrajectory(Frozen):
    format_version: Literal[1] = 1
    instance_id: str
    model: str  # As reports and stamps call it.
    mode: str
    tools: list[ToolSchema]
    messages: list[Message]
    state: State
    result: Result


def picture_path(png: bytes) -> str:
    return f"{_FOLDER}/pictures/{hashlib.sha256(png).hexdigest()[:32]}.png"


def keep_trajectory(run: Path, trajectory: ModelTrajectory, pictures: Mapping[str, bytes]) -> str:
    """Returns its path in the run's folder."""
    name = f"{_FOLDER}/{trajectory.instance_id}-{secrets.token_hex(4)}.json"
    for path, data in {**pictures, name: trajectory.model_dump_json().encode()}.items():
        (run / path).parent.mkdir(parents=True, exist_ok=True)
        (run / path).write_bytes(data)
    return name


def read_trajectory(path: Path) -> ModelTrajectory:
    try:
        return ModelTrajectory.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise HarnessError(f"{path} is missing or damaged, or has a newer format. Delete its run.") from None
