"""`tieout calibrate`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from books.problems import BadInput
from harness.calibration import arguments
from harness.calibration.content import Content
from harness.calibration.locality import HostedModel, is_local, require_local
from pipeline.cli.arguments import TRANCHE
from pipeline.cli.commands import Output
from pipeline.registers.contents import existing_candidate
from pipeline.registers.labels import is_label
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress, suggest

if TYPE_CHECKING:
    from harness.calibration.measure import Calibration

EXAMPLE = "2026-12 --model mockllm/model --limit 5"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("tranche", help=TRANCHE)
    arguments.declare(parser)


def run(args: Namespace, workspace: Workspace) -> Output:
    from harness.calibration.__main__ import measure_folder
    from pipeline.registers.releases import releases
    from pipeline.release.difficulty import calibration_settings

    tranche, following = _own_label(workspace, args.tranche), "run another model, and the plot shows both"
    try:
        if tranche is None:
            calibration = measure_folder(Path(args.tranche), args, calibration_settings(workspace))
        elif tranche in releases(workspace.require()):
            calibration = _released(workspace, tranche, args)
        else:
            calibration = _candidate(workspace, tranche, args)
            following = f"{suggest(workspace, 'release', tranche)} stamps these results, and drops the easy tasks"
    except HostedModel as error:
        raise Refused(str(error)) from None
    return Output(calibration.data, calibration.text, calibration.advice or f"Next: {following}.", calibration.status)


def _own_label(workspace: Workspace, given: str) -> str | None:
    """None for a folder that is not this workspace's."""
    folder = Path(given).resolve()
    if folder in (workspace.candidate(folder.name).resolve(), workspace.released(folder.name).resolve()):
        given = folder.name
    elif folder.is_dir() and not workspace.candidate(given).is_dir():
        return None
    if is_label(given):
        return given
    if folder.is_dir():
        return None
    raise BadInput(f"{given} is neither a tranche's label, such as 2026-12, nor a folder.")


def _released(workspace: Workspace, tranche: str, args: Namespace) -> Calibration:
    """Its stamps never change, so these results are kept apart."""
    from harness.calibration.__main__ import measure_folder
    from pipeline.registers.releases import refuse_if_undeliverable
    from pipeline.release.difficulty import calibration_folder, calibration_settings

    if not is_local(args.model, args.base_url):
        refuse_if_undeliverable(workspace, tranche)
    args.out = args.out or calibration_folder(workspace, tranche) / "released"
    return measure_folder(workspace.released(tranche), args, calibration_settings(workspace))


def _candidate(workspace: Workspace, tranche: str, args: Namespace) -> Calibration:
    from harness.calibration.measure import measure, model_name
    from pipeline.release.difficulty import calibration_folder, calibration_settings, names_an_identity
    from tranches.assembly.writer import content_digest
    from tranches.release import damage

    if args.out or args.graders:
        raise BadInput("A candidate's results stay in the workspace, for release. Leave out --out and --graders.")
    name, settings = model_name(args), calibration_settings(workspace)
    with workspace.locked():  # Only while the content is judged. After that, each task is held to this manifest.
        candidate = existing_candidate(workspace, tranche)
        if cause := damage(candidate):
            raise Refused(f"{tranche} cannot be measured: {cause}.")
        content, digest = Content(candidate), content_digest(candidate)
        if cause := _unfit_to_leave(workspace, tranche, content):
            require_local(args.model, args.base_url, cause)
        if names_an_identity(workspace, args.model, name):
            raise Refused("This model's name holds one from an operator's books. Give it another with --name.")
    return measure(content, digest, args, settings, calibration_folder(workspace, tranche), progress.info)


def _unfit_to_leave(workspace: Workspace, tranche: str, content: Content) -> str | None:
    from pipeline.registers.releases import eligibilities
    from pipeline.registers.review_log import ReviewLog
    from tranches.release import unsigned

    today = eligibilities(workspace, tranche)
    for token, split in sorted({(record.source.operator, record.split) for record in content.tranche.records.values()}):
        if token not in today:
            return f"{token} is not in this workspace, so it has no consent on record"
        if why := today[token].no_consent.get(split):
            return f"{token} may not be used: {why}"
    log = ReviewLog(workspace)
    return unsigned(content.tranche.folder, log.sign_off(tranche), log.secret)
