"""`tieout export`. Only a signed release is exported, and the export appears only once its own bytes pass the scans."""

from __future__ import annotations

import shlex
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from books.problems import BadInput
from harness.schema.records import Record
from harness.tranche import Tranche
from pipeline.cli.arguments import TRANCHE
from pipeline.cli.commands import Output
from pipeline.registers.customers import read_customers, refuse_withheld
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress, suggest
from tranches.delivery.bundles import Bundle
from tranches.delivery.signing import public_key
from tranches.delivery.verification import NoRelease, verified_release
from tranches.exports import FORMATS, harbor

if TYPE_CHECKING:
    from pipeline.registers.deliveries import Delivery

EXAMPLE = "2026-12 --to harbor-tasks"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help=f"{TRANCHE}; released, and with its graders")
    parser.add_argument(
        "--format", type=str.lower, choices=["harbor", "atif"], default="harbor", help="tasks, or episodes"
    )
    parser.add_argument("--to", type=Path, required=True, metavar="OUT", help="a new or empty folder")
    parser.add_argument("--split", choices=["train", "eval"], help="only the tasks of this split")
    about = "for Harbor: run every task in one image, which you build; verifiers needs that"
    parser.add_argument("--one-image", action="store_true", help=about)
    parser.add_argument("--for", dest="customer", metavar="CUSTOMER", help="log it as a delivery, which a recall lists")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.registers.deliveries import log_delivery
    from pipeline.scans.scanning import scan_folder

    out = args.to.resolve()
    if out.is_relative_to(args.folder.resolve()):
        raise BadInput("Give a --to that is outside the tranche, which verifies only while nothing is added.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{args.to} is not empty. Give a new or empty folder.")
    one_image = getattr(args, "one_image", False)
    if one_image and args.format != "harbor":
        raise BadInput("--one-image goes only with --format harbor.")
    write = partial(harbor.write, one_image=True) if one_image else FORMATS[args.format]
    with workspace.locked() if workspace.exists else nullcontext():  # So that no withdrawal or recall comes between.
        every = list(Tranche(args.folder).records.values())
        tranche, own = _released(workspace, args.folder, every)
        held = (record for record in every if (args.folder / "tasks" / record.instance_id).is_dir())
        records = [record for record in held if args.split in (None, record.split)]
        if not records:
            raise BadInput(f"{args.folder} holds no {args.split or 'train or eval'} task.")
        delivery = _delivery(workspace, tranche, own, args.customer, records) if args.customer else None

        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as scratch:
            (written := Path(scratch, "export")).mkdir()
            write(args.folder, tranche, records, written)
            progress.info("Scanning the export")
            report = scan_folder(workspace, written)
            if report.findings:
                mend = f"{suggest(workspace, 'inspect')} shows them" if own else "ask the supplier for the export"
                raise Refused(
                    f"The scans have {len(report.findings):,} findings, so nothing is exported. Next: {mend}."
                )
            if delivery:
                log_delivery(workspace, delivery)
            written.replace(out)
    data = {"tranche": tranche, "format": args.format, "path": out, "instances": len(records), "layers": report.layers}
    text = [f"Exported {tranche} as {args.format}; the scans found nothing in {report.files:,} files", f"Path  {out}"]
    trial = f"HARBOR_TELEMETRY=0 harbor run --path {shlex.quote(str(out))} --agent oracle"
    return Output(data, text, f"Next: {trial if args.format == 'harbor' else 'each trajectory.json is one episode.'}")


def _released(workspace: Workspace, folder: Path, records: Sequence[Record]) -> tuple[str, bool]:
    """The label, and whether the tranche is this workspace's, which must have released it and still stand by it."""
    from pipeline.registers.releases import eligibilities, refuse_if_undeliverable

    try:
        tranche, verification = verified_release(folder)
    except NoRelease as error:
        raise Refused(f"{error}, and only released content is exported.") from None
    if not workspace.exists:
        return tranche, False
    signed_here = verification.signer == public_key(workspace.signing_seed)
    if signed_here:
        refuse_if_undeliverable(workspace, tranche)
    elif eligibilities(workspace, tranche).keys() & {record.source.operator for record in records}:
        raise Refused(f"{folder} holds this workspace's books, but this workspace did not release it.")
    return tranche, signed_here


def _delivery(workspace: Workspace, tranche: str, own: bool, customer: str, records: Sequence[Record]) -> Delivery:
    from pipeline.registers.deliveries import new_delivery

    customers = read_customers(workspace.require())
    if not own or customer not in customers:
        raise BadInput(f"--for takes a customer in {workspace.settings_file}, and a tranche that was released here.")
    splits = sorted({record.split for record in records})
    bundles: list[Bundle] = [*splits, "graders" if "eval" in splits else "train-graders"]
    refuse_withheld(customer, customers[customer], bundles)
    return new_delivery(workspace, tranche, customer, bundles)
