"""Arguments of the commands that send tranches and check what was sent."""

import argparse
import re
from pathlib import Path

from pipeline.arguments import TRANCHE, NewCommand, label


def declare(command: NewCommand) -> None:
    sub = command("deliver", "send a released tranche to a customer's folder or S3 prefix", "2026-12 --to example-lab")
    sub.add_argument("tranche", type=label)
    sub.add_argument("--to", required=True, metavar="CUSTOMER", help="a [customers.NAME] table in settings.toml")
    sub.add_argument(
        "--bundle",
        action="append",
        choices=["train", "eval", "graders", "train-graders"],
        help="send only this one, and may be repeated; default: all that the customer gets",
    )

    sub = command("customers", "list the customers and what each was sent", "--policy example-lab")
    sub.add_argument("--policy", metavar="CUSTOMER", help="print the IAM policy that reads only this one's S3 prefix")

    command("public-key", "print the key that this workspace's manifests are signed with", "> supplier.pub")

    sub = command("verify", "check a tranche or a bundle against its manifest", "2026-12 --public-key supplier.pub")
    sub.add_argument("folder", type=Path, help=f"{TRANCHE}; or unpacked bundles, or one .tar.gz bundle")
    sub.add_argument("--public-key", type=_public_key, metavar="KEY", help="64 hex digits, or a file that holds them")


def _public_key(text: str) -> str:
    if not re.fullmatch(r"\s*[0-9a-fA-F]{64}\s*", text):
        try:
            with Path(text).open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(1000)
        except OSError as error:
            raise argparse.ArgumentTypeError(f"neither 64 hex digits nor a readable file ({error.strerror})") from None
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()):
        raise argparse.ArgumentTypeError("the file should hold the 64 hex digits that `tieout public-key` prints")
    return text.strip().lower()
