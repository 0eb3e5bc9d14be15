"""The ways in which a model meets a task. Each is a door to the same state and the same grader."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.calibration.content import Content
from harness.environment import Environment, Opening, ToolSchema, tool_schemas
from harness.schema.results import Result
from harness.schema.task import Task
from harness.tranche import MAX_SUBMISSION_BYTES, Tranche

_OBJECT = re.compile(r'\{\s*"')


@dataclass(frozen=True)
class Observation:
    text: str
    png: bytes | None = None


@dataclass(frozen=True)
class ModelEpisode:
    opening: Observation
    grade: Callable[[str], Result]  # Given the model's last reply.
    tools: Sequence[ToolSchema] = ()
    step: Callable[[str, Mapping[str, Any]], Observation] = lambda tool, arguments: Observation("There are no tools.")
    done: Callable[[], bool] = lambda: True


def prompt(name: str, **slots: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text("utf-8").format(**slots)


@contextmanager
def _tools(tranche: Tranche, environment: Environment, opening: Opening) -> Iterator[ModelEpisode]:
    yield ModelEpisode(
        opening=Observation(prompt("tools", brief=opening.brief, policy=opening.policy)),
        grade=lambda reply: tranche.grade_state(environment.state),
        tools=tool_schemas(),
        step=lambda tool, arguments: Observation(environment.step(tool, arguments).text()),
        done=lambda: environment.done,
    )


@contextmanager
def _context(tranche: Tranche, environment: Environment, opening: Opening) -> Iterator[ModelEpisode]:
    tables = Task.read(environment.folder).tables
    shown = "\n".join(f"## {name}\n\n```csv\n{table.write_csv()}```\n" for name, table in tables.items())
    yield ModelEpisode(
        opening=Observation(prompt("context", brief=opening.brief, policy=opening.policy, tables=shown)),
        grade=lambda reply: tranche.grade(answer_in(reply), opening.instance_id),
    )


@contextmanager
def _screens(tranche: Tranche, environment: Environment, opening: Opening) -> Iterator[ModelEpisode]:
    from harness.screens.computer import INSTRUCTIONS, Computer  # Only this mode needs a browser's packages.

    with Computer(environment) as computer:
        text, png = computer.observe()
        yield ModelEpisode(
            opening=Observation(f"{INSTRUCTIONS}\n\n{text}", png),
            grade=lambda reply: tranche.grade_state(environment.state),
            tools=computer.tools,
            step=lambda tool, arguments: Observation(*computer.step(tool, arguments)),
            done=lambda: computer.done,
        )


_MODES: Mapping[str, Callable[[Tranche, Environment, Opening], AbstractContextManager[ModelEpisode]]] = {
    "tools": _tools,
    "context": _context,
    "screens": _screens,
}


@contextmanager
def begin(content: Content, mode: str, instance_id: str) -> Iterator[ModelEpisode]:
    environment = Environment(content.tranche.task_folder(instance_id))
    with _MODES[mode](content.tranche, environment, environment.reset()) as episode:
        content.check(instance_id)  # After reading, so that it covers what was read.
        yield episode


def answer_in(reply: str) -> bytes:
    """The last JSON object that names a task, in a code block or not. With none, the grader says what is wrong."""
    reply, decoder = reply[-MAX_SUBMISSION_BYTES:], json.JSONDecoder()
    answer, read = reply, 0
    for found in _OBJECT.finditer(reply):
        if found.start() < read:
            continue
        try:
            value, read = decoder.raw_decode(reply, found.start())
        except (ValueError, RecursionError):
            continue
        if "instance_id" in value:
            answer = reply[found.start() : read]
    return answer.encode(errors="replace")
