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
from pipeline.cli.arguments import TRANCHE, words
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
_CHAT = "chat"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help=f"{TRANCHE}; released, and with its graders")
    about = "tasks, recorded episodes, or the episodes that models passed"
    parser.add_argument("--format", type=str.lower, choices=[*FORMATS, _CHAT], default="harbor", help=about)
    parser.add_argument("--to", type=Path, required=True, metavar="OUT", help="a new or empty folder")
    parser.add_argument("--split", choices=["train", "eval"], help="only the tasks of this split")
    about = "for Harbor: run every task in one image, which you build; verifiers needs that"
    parser.add_argument("--one-image", action="store_true", help=about)
    parser.add_argument("--for", dest="customer", metavar="CUSTOMER", help="log it as a delivery, which a recall lists")
    about = "for chat: a sheet of what the models wrote; it is written if it is missing, and else read"
    parser.add_argument("--review", type=Path, metavar="F.csv", help=about)
    parser.add_argument("--reviewer", type=words, metavar="NAME", help="who reads that sheet")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.registers.deliveries import log_delivery

    out = args.to.resolve()
    if out.is_relative_to(args.folder.resolve()):
        raise BadInput("Give a --to that is outside the tranche, which verifies only while nothing is added.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{args.to} is not empty. Give a new or empty folder.")
    if getattr(args, "one_image", False) and args.format != "harbor":
        raise BadInput("--one-image goes only with --format harbor.")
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
            if args.format == _CHAT:
                output = _chats(workspace, tranche, own, records, args, written)
            else:
                output = _tasks(workspace, tranche, own, records, args, written)
            if delivery:
                log_delivery(workspace, delivery)
            written.replace(out)
    data = {"tranche": tranche, "format": args.format, "path": out, **(output.data or {})}
    return Output(data, [*output.text, f"Path  {out}"], output.advice)


def _tasks(workspace: Workspace, tranche: str, own: bool, records: list[Record], args: Namespace, out: Path) -> Output:
    from pipeline.scans.scanning import scan_folder

    write = partial(harbor.write, one_image=True) if getattr(args, "one_image", False) else FORMATS[args.format]
    write(args.folder, tranche, records, out)
    progress.info("Scanning the export")
    report = scan_folder(workspace, out)
    if report.findings:
        mend = f"{suggest(workspace, 'inspect')} shows them" if own else "ask the supplier for the export"
        raise Refused(f"The scans have {len(report.findings):,} findings, so nothing is exported. Next: {mend}.")
    text = [f"Exported {tranche} as {args.format}; the scans found nothing in {report.files:,} files"]
    trial = f"HARBOR_TELEMETRY=0 harbor run --path {shlex.quote(str(args.to.resolve()))} --agent oracle"
    advice = f"Next: {trial if args.format == 'harbor' else 'each trajectory.json is one episode.'}"
    return Output({"instances": len(records), "layers": report.layers}, text, advice)


def _chats(workspace: Workspace, tranche: str, own: bool, records: list[Record], args: Namespace, out: Path) -> Output:
    from pipeline.release.chats import LAYERS, ChatReview, passing_episodes, scanned
    from tranches.exports.chat import write_chats

    if not own:
        raise Refused("What a model wrote is scanned against the books, so only their workspace exports it.")
    if bool(args.review) != bool(args.reviewer):
        raise BadInput("Give --review and --reviewer together.")
    if not (passing := passing_episodes(workspace, tranche, args.folder, records)):
        calibrate = suggest(workspace, "calibrate", tranche, "--model", "PROVIDER/MODEL")
        raise Refused(f"No model has passed one of these tasks here. Next: {calibrate}")
    progress.info("Scanning %d episodes", len(passing))
    review = ChatReview(workspace, tranche, clean := scanned(workspace, passing))
    if review.unread() and args.review and args.review.is_file():
        review.take_sheet(args.review, args.reviewer)
    if unread := len(review.unread()):
        if not args.review or args.review.exists():
            raise Refused(f"Nobody has read {unread:,} lines that models wrote. Give --review NEW.csv --reviewer NAME.")
        if not args.review.parent.is_dir() or args.review.resolve().is_relative_to(args.folder.resolve()):
            raise BadInput(f"{args.review} cannot be written: name a file in a folder outside the tranche.")
        rows = review.write_sheet(args.review, args.reviewer)
        raise Refused(
            f"Wrote {rows:,} rows to {args.review}. Give each the verdict leak"
            " if it names a real person, firm or place, and else clear. Some are invented leaks, and clearing one voids"
            " the review.\nNext: fill it in, and run this command again."
        )
    cleared = review.cleared()
    left_out = f"Left out: {len(passing) - len(clean):,} by the scans, and {len(clean) - len(cleared):,} by the review."
    if not (files := write_chats(cleared, out)):
        raise Refused(f"No episode is left. {left_out}")
    data = {"instances": len({each.trajectory.instance_id for each in cleared}), "episodes": files, "layers": LAYERS}
    text = [f"Exported {len(cleared):,} passing episodes of {tranche}, in {', '.join(files)}. {left_out}"]
    return Output(data, text, 'Next: datasets.load_dataset("json", data_files=FILE) gives TRL its train_dataset.')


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
