"""A shell on a copy of the task's folder, in the runner's sandbox. To the runner, the shell is the agent."""

import base64
import json
import os
import shlex
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pydantic import Field, ValidationError

from harness.environment import Environment, ToolSchema
from harness.runner.episode import run_episode
from harness.runner.inside import shell_server
from harness.runner.sandbox import Limits
from harness.schema.results import HarnessError, Result
from harness.schema.state import State
from harness.schema.submission import Frozen, causes
from harness.tools.tool import Arguments
from harness.tranche import Tranche

_LIMITS = Limits(seconds=7 * 24 * 3600)  # Turns and tokens end an attempt, and each command has its own time.
_LONGEST_COMMAND = 600
_MOST_REPLY_BYTES = 2**23


class Bash(Arguments):
    """Runs a command in a new bash, in the task's folder, and gives its output. Files last from call to call, and
    variables do not. There is no network."""

    command: str = Field(min_length=1, max_length=200_000)
    seconds: int = Field(default=120, ge=1, le=_LONGEST_COMMAND, description="After which it is stopped")


class ViewPicture(Arguments):
    """Shows a PNG or JPEG file: one of the task's, or one that you made."""

    path: str = Field(min_length=1, max_length=1000)


_TOOLS: Mapping[str, type[Arguments]] = {"bash": Bash, "view_picture": ViewPicture}
SHELL_TOOLS = {
    name: ToolSchema(
        name=name,
        description=" ".join(str(tool.__doc__).split()),
        input_schema={key: tool.model_json_schema()[key] for key in ("type", "properties", "required")},
        read_only=False,
    )
    for name, tool in _TOOLS.items()
}


class _Reply(Frozen):
    text: str
    png: str | None = None


@dataclass(frozen=True)
class Shell:
    connection: socket.socket
    replies: BinaryIO
    episode: Future[tuple[Result, State]]

    def step(self, tool: str, arguments: Mapping[str, object]) -> tuple[str, bytes | None]:
        """The reply's text, and its picture."""
        try:
            request = _TOOLS[tool].model_validate(arguments).model_dump()
        except ValidationError as error:
            return f"{'; '.join(causes(error)[:5])}. {tool} takes {', '.join(_TOOLS[tool].model_fields)}.", None
        try:
            self.connection.sendall(json.dumps(request).encode() + b"\n")
            reply = _Reply.model_validate_json(self.replies.readline(_MOST_REPLY_BYTES))
            return reply.text, base64.b64decode(reply.png) if reply.png else None
        except (OSError, ValueError):
            self.result()
            return "The command ended the sandbox, so the episode is over.", None

    def result(self) -> Result:
        """Ends the sandbox. The runner grades what was done with the tools, or else `submission.json`."""
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)
        return self.episode.result()[0]


def require_sandbox() -> None:
    if not shutil.which("bwrap"):
        raise HarnessError("--mode files runs the model's commands in a sandbox. Install bubblewrap.")


@contextmanager
def opened_shell(tranche: Tranche, instance_id: str, environment: Environment) -> Iterator[Shell]:
    require_sandbox()
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="tieout-")))
        server = shutil.copyfile(shell_server.__file__, folder / "shell_server.py")
        (agent := folder / "shell").write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-I', str(server)])}\n")
        agent.chmod(0o755)
        thread = held.enter_context(ThreadPoolExecutor(1))
        with _listening(folder) as listener:
            episode = thread.submit(run_episode, tranche, instance_id, agent, _LIMITS, True, [folder], environment)
            connection = held.enter_context(_accepted(listener, episode))
        connection.settimeout(2 * _LONGEST_COMMAND)
        yield Shell(connection, held.enter_context(connection.makefile("rb")), episode)


def _listening(folder: Path) -> socket.socket:
    listener, descriptor = socket.socket(socket.AF_UNIX), os.open(folder, os.O_RDONLY)
    try:
        listener.bind(f"/proc/self/fd/{descriptor}/{shell_server.SOCKET}")  # The folder's own path may be too long.
    finally:
        os.close(descriptor)
    listener.listen(1)
    listener.settimeout(0.1)
    return listener


def _accepted(listener: socket.socket, episode: Future[tuple[Result, State]]) -> socket.socket:
    while not episode.done():
        with suppress(TimeoutError):
            return listener.accept()[0]
    episode.result()
    raise HarnessError("The shell did not start in the sandbox.")
