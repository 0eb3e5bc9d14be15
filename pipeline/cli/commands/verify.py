"""`tieout verify`."""

from argparse import Namespace

from books.problems import SHOWN, BadInput
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace
from tranches.delivery.verification import verify


def run(args: Namespace, workspace: Workspace) -> Output:
    if not args.folder.is_dir() and not args.folder.is_file():
        raise BadInput(f"{args.folder} is no folder, no bundle and no tranche of this workspace.")
    verdict = verify(args.folder, args.public_key)
    if verdict.problems or (manifest := verdict.manifest) is None:
        remedy = "upgrade tieout" if verdict.too_new else "get the tranche again from its source"
        advice = f"Not verified; problems: {len(verdict.problems):,}. Next: {remedy}."
        return Output({"verified": False, "problems": verdict.problems}, verdict.problems[:SHOWN], advice, 1)

    held = f" in the bundles: {', '.join(verdict.bundles)}" if verdict.bundles else ""
    held = held or ("" if verdict.has_graders else ", less graders/")
    text = [f"Tranche {manifest.tranche} ({manifest.status}) matches its manifest{held}."]
    if args.public_key:
        text.append("It is signed with the key that you gave.")
    elif verdict.signer:
        text.append(f"It is signed by {verdict.signer}. Give --public-key to check that this is your supplier's key.")
    data = {"tranche": manifest.tranche, "status": manifest.status, "graders": verdict.has_graders}
    data |= {"bundles": verdict.bundles, "signed_by": verdict.signer, "trusted": bool(args.public_key)}
    unpack = "unpack it with `tar -xf`; " if args.folder.is_file() else ""
    return Output(
        {"verified": True, **data, "problems": []}, text, f"Next: {unpack}its README.md says how to run an agent."
    )
