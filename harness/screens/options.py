"""Arguments that `harness/screens.sh` and the `tieout` command share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

ABOUT = {
    "record": "record episodes: the scripted demonstrator's, or any agent's",
    "replay": "run recorded episodes again and confirm them, or step through one",
    "office": "open one task's back office in your own browser, on loopback",
}


def _up_to(most: int, least: int = 0) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"give a number from {least:,} to {most:,}")
        return int(text)

    return number


def record(parser: ArgumentParser) -> None:
    parser.add_argument("--to", type=Path, required=True, metavar="DIR", help="gets a folder for each episode")
    tasks = parser.add_mutually_exclusive_group()
    tasks.add_argument("--instance", metavar="ID", help="a task's id, from tasks/instances.jsonl")
    tasks.add_argument("--episodes", type=_up_to(10**6, 1), default=1, metavar="N", help="spread over the families")
    parser.add_argument("--tools", action="store_true", help="use the close tools, and not the screens")
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--client", metavar="NAME", help="record the MCP client on standard input and output")
    who.add_argument("--agent", type=Path, help="record an executable's tool calls, in the sandbox of run.sh")
    parser.add_argument("--mount", type=Path, action="append", default=[], metavar="DIR", help="share it with --agent")
    _look(parser)
    _graders(parser)


def replay(parser: ArgumentParser) -> None:
    parser.add_argument("episodes", type=Path, help="an episode's folder, or any folder above it")
    parser.add_argument("--view", action="store_true", help="step through one episode in your browser instead")
    _graders(parser)
    _server(parser)


def office(parser: ArgumentParser) -> None:
    parser.add_argument("--instance", required=True, metavar="ID", help="a task's id, from tasks/instances.jsonl")
    _look(parser)
    _graders(parser)
    _server(parser)


def _look(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=_up_to(99_999), default=0, metavar="S", help="of layout, theme and window size")


def _graders(parser: ArgumentParser) -> None:
    parser.add_argument("--graders", type=Path, metavar="DIR", help="the graders folder, if it was delivered apart")


def _server(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_up_to(65535), default=0, help="default: any that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
