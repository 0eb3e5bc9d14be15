"""Lets an MCP client play one episode, through the screen."""

from collections.abc import Mapping
from typing import Any

from harness.environment import Environment
from harness.runner.stdio_tools import Conclude, ToolOutput, offer_over_stdio
from harness.screens.computer import INSTRUCTIONS, Computer
from harness.screens.trajectories.recorder import Recorder


def serve_screens(
    environment: Environment, conclude: Conclude, seed: int = 0, recorder: Recorder | None = None
) -> None:
    with Computer(environment, seed, recorder=recorder) as computer:

        def step(tool: str, arguments: Mapping[str, Any] | None) -> ToolOutput:
            text, png = computer.step(tool, arguments)
            return ToolOutput(text, computer.error is not None, computer.done, png)

        offer_over_stdio(computer.tools, INSTRUCTIONS, step, conclude)
