"""Arguments of the commands that run and grade agents."""

from pathlib import Path

from pipeline.arguments import NewCommand


def declare(command: NewCommand) -> None:
    sub = command("grade", "grade submissions, one JSON object a line", "released/2026-12 submissions.jsonl")
    sub.add_argument("folder", type=Path)
    sub.add_argument("submissions", type=Path)
    sub.add_argument("--graders", type=Path, metavar="DIR", help="the graders folder, if it was delivered apart")
