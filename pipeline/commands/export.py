"""`tieout export`. Only a signed release is exported, and the export appears only once its own bytes pass the scans."""

import datetime
import getpass
import shlex
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from books.problems import BadInput
from harness.records import Record
from harness.tranche import Tranche
from pipeline.commands import Reply, suggest
from pipeline.customers import read_customers
from pipeline.deliveries import Delivery, log_delivery
from pipeline.releases import refuse_if_undeliverable, releases, standings
from pipeline.scanning import scan_folder
from pipeline.workspace import Refused, Workspace, progress
from tranches.bundles import Bundle
from tranches.exports import FORMATS
from tranches.signing import public_key
from tranches.verification import verify


def run(args: Namespace, workspace: Workspace) -> Reply:
    out = args.to.resolve()
    if out.is_relative_to(args.folder.resolve()):
        raise BadInput("Give a --to that is outside the tranche, which verifies only while nothing is added.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{args.to} is not empty. Give a new or empty folder.")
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
            FORMATS[args.format](args.folder, tranche, records, written)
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
    return Reply(data, text, f"Next: {trial if args.format == 'harbor' else 'each trajectory.json is one episode.'}")


def _released(workspace: Workspace, folder: Path, records: Sequence[Record]) -> tuple[str, bool]:
    """The label, and whether the tranche is this workspace's, which must have released it and still stand by it."""
    verdict = verify(folder)
    if verdict.manifest and verdict.manifest.status != "released":
        raise Refused("This tranche is not released, and only released content is exported. Review and release it.")
    if verdict.problems or not verdict.manifest or not verdict.manifest.signature:
        raise Refused(f"{folder} does not verify ({verdict.problems[0]}), so it is not exported.")
    tranche = verdict.manifest.tranche
    if not workspace.exists:
        return tranche, False
    signed_here = verdict.manifest.signature.public_key == public_key(workspace.signing_seed)
    if signed_here:
        refuse_if_undeliverable(workspace, tranche)
    elif standings(workspace, tranche).keys() & {record.source.operator for record in records}:
        raise Refused(f"{folder} holds this workspace's books, but this workspace did not release it.")
    return tranche, signed_here


def _delivery(workspace: Workspace, tranche: str, own: bool, customer: str, records: Sequence[Record]) -> Delivery:
    customers = read_customers(workspace.require())
    if not own or customer not in customers:
        raise BadInput(f"--for takes a customer in {workspace.settings_file}, and a tranche that was released here.")
    bundles: list[Bundle] = [*sorted({record.split for record in records}), "graders"]
    if withheld := [bundle for bundle in bundles if bundle not in customers[customer].bundles]:
        raise Refused(f"{customer} does not get {withheld[0]}, which this export holds.")
    digest, now = releases(workspace)[tranche].digest, datetime.datetime.now(datetime.UTC)
    return Delivery(tranche=tranche, digest=digest, customer=customer, bundles=bundles, at=now, by=getpass.getuser())
