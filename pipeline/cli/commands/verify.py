"""`tieout verify`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from books.problems import SHOWN, BadInput
from pipeline.cli.arguments import TRANCHE
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace
from tranches.delivery.verification import verify

EXAMPLE = "2026-12 --public-key supplier.pub"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help=f"{TRANCHE}; or unpacked bundles, or one .tar.gz bundle")
    parser.add_argument(
        "--public-key", type=_public_key, metavar="KEY", help="64 hex digits, or a file that holds them"
    )


def _public_key(text: str) -> str:
    if not re.fullmatch(r"\s*[0-9a-fA-F]{64}\s*", text):
        try:
            with Path(text).open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(1000)
        except OSError as error:
            raise ArgumentTypeError(f"neither 64 hex digits nor a readable file ({error.strerror})") from None
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()):
        raise ArgumentTypeError("the file should hold the 64 hex digits that `tieout public-key` prints")
    return text.strip().lower()


def run(args: Namespace, workspace: Workspace) -> Output:
    if not args.folder.is_dir() and not args.folder.is_file():
        raise BadInput(f"{args.folder} is no folder, no bundle and no tranche of this workspace.")
    verification = verify(args.folder, args.public_key)
    if verification.problems or (manifest := verification.manifest) is None:
        remedy = "upgrade tieout" if verification.too_new else "get the tranche again from its source"
        advice = f"Not verified; problems: {len(verification.problems):,}. Next: {remedy}."
        return Output({"verified": False, "problems": verification.problems}, verification.problems[:SHOWN], advice, 1)

    held = f" in the bundles: {', '.join(verification.bundles)}" if verification.bundles else ""
    held = held or ("" if verification.has_graders else ", less graders/")
    text = [f"Tranche {manifest.tranche} ({manifest.status}) matches its manifest{held}."]
    if args.public_key:
        text.append("It is signed with the key that you gave.")
    elif verification.signer:
        text.append(
            f"It is signed by {verification.signer}. Give --public-key to check that this is your supplier's key."
        )
    data = {"tranche": manifest.tranche, "status": manifest.status, "graders": verification.has_graders}
    data |= {"bundles": verification.bundles, "signed_by": verification.signer, "trusted": bool(args.public_key)}
    unpack = "unpack it with `tar -xf`; " if args.folder.is_file() else ""
    return Output(
        {"verified": True, **data, "problems": []}, text, f"Next: {unpack}its README.md says how to run an agent."
    )
