"""`tieout withdraw`. Its output names nobody but customers."""

import sys
from argparse import ArgumentParser, Namespace

from books.problems import BadInput
from pipeline.cli.arguments import words
from pipeline.cli.commands import Output
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, suggest

EXAMPLE = "OP_0123456789abcdef"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("operator", type=words, help="its name or its token")
    parser.add_argument("--dry-run", action="store_true", help="only list what would go")
    parser.add_argument("--yes", action="store_true", help="do not ask first at a terminal")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.registers.releases import releases
    from pipeline.release.recalling import recipients
    from pipeline.release.withdrawing import candidates_with, find_operator, withdraw

    token = find_operator(workspace.require(), args.operator)
    if not (args.dry_run or args.yes) and sys.stdin and sys.stdin.isatty():
        print(f"Erase the files, vault and candidates of {token} for good? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Refused("Nothing was erased.")
    with workspace.locked():
        candidates = candidates_with(workspace, token)
        if not args.dry_run:
            withdraw(workspace, token)

    released = {label: release for label, release in releases(workspace).items() if token in release.operators}
    try:
        blocked = {label: [each.customer for each in recipients(workspace, label)] for label in released}
    except BadInput as error:
        done = "" if args.dry_run else f"{token} is erased. "
        raise BadInput(f"{done}Who has its tasks cannot be listed: {error} Then run this again.") from None
    erased, blocks = ("Would erase", "Would block") if args.dry_run else ("Erased", "Blocked")
    text = [
        f"{erased} {token}: its exports, settings, vault and intake folder, and every cache and open review queue",
        *(f"{erased} the candidate {label}" for label in candidates),
        *(f"{blocks} delivery of {label}, sent to {', '.join(to) or 'nobody'}" for label, to in blocked.items()),
    ]
    recalls = [suggest(workspace, "recall", label) for label, release in released.items() if not release.recall]
    advice = "\n  ".join(["Next: delete it from your backups" + (", and recall:" if recalls else "."), *recalls])
    data = {"operator": token, "erased": not args.dry_run, "candidates": candidates, "blocked": blocked}
    return Output(data, text, "Nothing was erased. Next: run this again without --dry-run." if args.dry_run else advice)
