"""`tieout review`."""

import contextlib
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from books.problems import BadInput
from pipeline.cli.arguments import between, label, words
from pipeline.cli.commands import Output
from pipeline.registers.contents import existing_candidate
from pipeline.workspace.home import Workspace, progress, suggest

EXAMPLE = "2026-12 --reviewer NAME"
_INSTRUCTIONS = """\
Read each row's text, and write in its verdict column:
  leak   if it names or points to a person, a firm or a place (you may put the words in leak_text);
  clear  if it does not. Tokens such as PARTY_0123456789abcdef are meant to be there.
Some rows are invented leaks. Clearing one voids the review."""


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("tranche", type=label)
    parser.add_argument(
        "--reviewer", type=words, required=True, action="append", metavar="NAME", help="repeat it for a second link"
    )
    parser.add_argument(
        "--port", type=between(1, 65535), default=0, help="the desk's port on this computer; default: a free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--export", type=Path, metavar="F.csv", help="write the queue, and open no desk")
    way.add_argument(
        "--import", type=Path, metavar="F.csv", dest="verdicts", help="take the verdicts, accept the risk, and sign"
    )


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.registers.review_log import person

    existing_candidate(workspace.require(), args.tranche)
    reviewers = list({person(name): name for name in args.reviewer}.values())
    if not args.export and not args.verdicts:
        return _desk(workspace, args.tranche, reviewers, args.port, not args.no_browser)
    if len(reviewers) > 1:
        raise BadInput("A file is one reviewer's. Give --reviewer once with --export or --import.")
    with workspace.locked():
        if args.export:
            return _export(workspace, args.tranche, reviewers[0], args.export)
        return _import(workspace, args.tranche, reviewers[0], args.verdicts)


def _desk(workspace: Workspace, tranche: str, reviewers: list[str], port: int, browser: bool) -> Output:
    from pipeline.registers.review_log import ReviewLog
    from pipeline.review.desk import ReviewDesk
    from tranches.assembly.writer import content_digest

    desk = ReviewDesk(workspace, tranche, reviewers)
    with desk.serving(port) as links, contextlib.suppress(KeyboardInterrupt):
        for reviewer, link in links.items():
            progress.info("The desk for %s: %s", reviewer, link)
        progress.info("Keep a link secret: whoever has it reviews under that name. Ctrl-C closes the desk.")
        if browser and len(links) == 1:
            threading.Thread(target=webbrowser.open, args=[*links.values()], daemon=True).start()
        desk.work()
    sign_off = ReviewLog(workspace).sign_off(tranche)
    if sign_off and sign_off.digest == content_digest(workspace.candidate(tranche)):
        return Output(
            {"signed": True}, [f"{tranche} is signed off."], f"Next: {suggest(workspace, 'release', tranche)}"
        )
    return Output({"signed": False}, [], "The desk is closed, and every answer is saved. Run this again to go on.")


def _export(workspace: Workspace, tranche: str, reviewer: str, path: Path) -> Output:
    from leak_audit.review.sheet import render_sheet
    from pipeline.review.reviewing import open_queue

    if path.is_dir() or not path.parent.is_dir():
        raise BadInput(f"{path} cannot be written: name a file in a folder that exists.")
    if path.resolve().is_relative_to(workspace.candidate(tranche).resolve()):
        raise BadInput("Write the queue outside the candidate, which must not change.")
    queue = open_queue(workspace, tranche, reviewer)
    sheet = render_sheet(queue).encode()
    if path.is_file() and (old := path.read_bytes()) != sheet and queue.items[0].item_id.encode() in old:
        raise BadInput(f"{path} holds this queue with edits, which would be lost. Import it, or name another file.")
    path.write_bytes(sheet)
    following = suggest(workspace, "review", tranche, "--reviewer", reviewer, "--import", path)
    text = [f"Wrote {len(queue.items):,} items to {path}.", _INSTRUCTIONS]
    if any(item.picture for item in queue.items):
        text.append(f"Where the text is a picture's path, open it under {workspace.candidate(tranche)} and read it.")
    text.append(f"Importing the file signs off, and accepts this risk:\n  {queue.risk}")
    return Output({"path": path, "items": len(queue.items), "risk": queue.risk}, text, f"Next: {following}")


def _import(workspace: Workspace, tranche: str, reviewer: str, path: Path) -> Output:
    from pipeline.registers.review_log import ReviewLog
    from pipeline.review.reviewing import take_sheet

    judgement, log = take_sheet(workspace, tranche, reviewer, path), ReviewLog(workspace)
    data = {"signed": judgement.signs, "leaks": len(judgement.leaks), "missed_decoys": judgement.missed_decoys}
    if judgement.signs:
        report, waiting = log.report_file(tranche), log.objection(tranche)
        text = [
            f"Signed off on {tranche}: {len(judgement.cleared):,} items clear, all {judgement.decoys} decoys caught,"
            " and the risk of re-identification accepted.",
            f"Audit report  {report}",
        ]
        advice = (
            f"It cannot be released yet: {waiting}." if waiting else f"Next: {suggest(workspace, 'release', tranche)}"
        )
        more = {"digest": log.decisions()[-1].digest, "report": report, "complete": not waiting}
        return Output(data | more, text, advice)

    lines = ["Not signed."]
    if judgement.missed_decoys:
        lines.append(
            f"{judgement.missed_decoys} of {judgement.decoys} invented leaks were cleared, which voids the review."
        )
    again = suggest(workspace, "review", tranche, "--reviewer", reviewer, "--export", path)
    if judgement.leaks:
        lines.append(f"{len(judgement.leaks)} reported leaks are now rules in {log.leaks_file}.")
        again = f"run the same `tieout build` again, then {again}"
    return Output(data, [], "\n".join([*lines, f"Next: {again}"]), 1)
