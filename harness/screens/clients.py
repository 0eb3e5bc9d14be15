"""Lets an MCP client play one episode, through screens or through tools."""

from collections.abc import Callable, Mapping
from typing import Any

from harness.environment import INSTRUCTIONS, Environment, tool_schemas
from harness.screens.recorder import Recorder
from harness.stdio_tools import Answer, offer_over_stdio

Conclude = Callable[[str | None], None]


def serve_screens(
    environment: Environment, conclude: Conclude, seed: int = 0, recorder: Recorder | None = None
) -> None:
    from harness.screens import computer as screens  # Tool-only runs need no Playwright.

    with screens.Computer(environment, seed, recorder=recorder) as computer:

        def step(tool: str, arguments: Mapping[str, Any] | None) -> Answer:
            text, png = computer.step(tool, arguments)
            return Answer(text, computer.error is not None, computer.done, png)

        offer_over_stdio(computer.tools, screens.INSTRUCTIONS, step, conclude)


def serve_tools(environment: Environment, conclude: Conclude) -> None:
    def step(tool: str, arguments: Mapping[str, Any] | None) -> Answer:
        reply = environment.step(tool, arguments)
        return Answer(reply.text(), reply.error is not None, reply.done)

    offer_over_stdio(tool_schemas(), INSTRUCTIONS, step, conclude)
