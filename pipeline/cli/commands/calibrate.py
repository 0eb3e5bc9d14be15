"""`tieout calibrate`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from books.problems import BadInput
from harness.calibration import arguments
from harness.calibration.locality import HostedModel, is_local
from pipeline.cli.arguments import TRANCHE
from pipeline.cli.commands import Output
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
    from harness.calibration.measure import measure
    from pipeline.release.difficulty import calibration_folder, calibration_settings
    from pipeline.release.measurable import measurable

    if args.out or args.graders:
        raise BadInput("A candidate's results stay in the workspace, for release. Leave out --out and --graders.")
    settings, (content, digest) = calibration_settings(workspace), measurable(workspace, tranche, args)
    return measure(content, digest, args, settings, calibration_folder(workspace, tranche), progress.info)
