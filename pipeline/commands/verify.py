"""`tieout verify`."""

from argparse import Namespace

from books.problems import SHOWN, BadInput
from pipeline.commands import Reply
from pipeline.workspace import Workspace
from tranches.manifest import mismatches, read_manifest


def run(args: Namespace, workspace: Workspace) -> Reply:
    if not args.folder.is_dir():
        raise BadInput(f"{args.folder} is not a folder.")
    if found := mismatches(args.folder):
        advice = f"{len(found):,} files do not match the manifest. Next: get the tranche again from its source."
        return Reply({"verified": False, "problems": found}, found[:SHOWN], advice, 1)
    manifest, graders = read_manifest(args.folder), (args.folder / "graders" / "instances.jsonl").exists()
    return Reply(
        {"verified": True, "tranche": manifest.tranche, "status": manifest.status, "graders": graders, "problems": []},
        [f"Tranche {manifest.tranche} ({manifest.status}) matches its manifest{'' if graders else ', less graders/'}."],
        "Next: its README.md says how to run an agent.",
    )
