"""Arguments of the commands that run and grade agents."""

from pathlib import Path

from harness import options
from pipeline.arguments import TRANCHE, NewCommand


def declare(command: NewCommand) -> None:
    sub = command("grade", "grade submissions, one JSON object a line", "2026-12 submissions.jsonl")
    sub.add_argument("folder", type=Path, help=TRANCHE)
    sub.add_argument("submissions", type=Path)
    sub.add_argument("--graders", type=Path, metavar="DIR", help="the graders folder, if it was delivered apart")
    sub.add_argument("--states", action="store_true", help="the lines are final states, as --state keeps them")

    example = "2026-12 --instance TASK_0123456789abcdef --result results.jsonl"
    sub = command("serve", "serve one task's tools over MCP, on standard input and output", example)
    sub.add_argument("folder", type=Path, help=TRANCHE)
    options.server(sub)
