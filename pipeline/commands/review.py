"""`tieout review`."""

from argparse import Namespace
from pathlib import Path

from books.problems import BadInput
from leak_audit.sheet import render_sheet
from pipeline.commands import Reply, suggest
from pipeline.review_log import ReviewLog
from pipeline.reviewing import open_queue, take_verdicts
from pipeline.workspace import Workspace

_INSTRUCTIONS = """\
Read each row's text, and write in its verdict column:
  leak   if it names or points to a person, a firm or a place (you may put the words in leak_text);
  clear  if it does not. Tokens such as PARTY_0123456789abcdef are meant to be there.
Some rows are invented leaks. Clearing one voids the review."""


def run(args: Namespace, workspace: Workspace) -> Reply:
    with workspace.require().locked():
        if args.export:
            return _export(workspace, args.tranche, args.reviewer, args.export)
        return _import(workspace, args.tranche, args.reviewer, args.verdicts)


def _export(workspace: Workspace, tranche: str, reviewer: str, path: Path) -> Reply:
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
    return Reply({"path": path, "items": len(queue.items)}, text, f"Next: {following}")


def _import(workspace: Workspace, tranche: str, reviewer: str, path: Path) -> Reply:
    judgement = take_verdicts(workspace, tranche, reviewer, path)
    data = {"signed": bool(judgement.sign_off), "leaks": len(judgement.leaks), "missed_decoys": judgement.missed_decoys}
    if sign_off := judgement.sign_off:
        text = [f"Signed off on {tranche}: {sign_off.items:,} items clear, and all {sign_off.decoys} decoys caught."]
        return Reply(data | {"digest": sign_off.digest}, text, f"Next: {suggest(workspace, 'release', tranche)}")

    advice = ["Not signed."]
    if judgement.missed_decoys:
        advice.append(
            f"{judgement.missed_decoys} of {judgement.decoys} invented leaks were cleared, which voids the review."
        )
    again = suggest(workspace, "review", tranche, "--reviewer", reviewer, "--export", path)
    if judgement.leaks:
        advice.append(f"{len(judgement.leaks)} reported leaks are now rules in {ReviewLog(workspace).leaks_file}.")
        again = f"run the same `tieout build` again, then {again}"
    return Reply(data, [], "\n".join([*advice, f"Next: {again}"]), 1)
