"""`tieout replay`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from books.problems import BadInput
from harness.screens import options
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace
from pipeline.workspace.pool import pool
from tranches import manifest

EXAMPLE = ".tieout/released/2026-12/trajectories"


def declare(parser: ArgumentParser) -> None:
    options.replay(parser)
    parser.add_argument("--tranche", type=Path, metavar="DIR", help="default: the tranche that the episodes are in")


def run(args: Namespace, workspace: Workspace) -> Output:
    from harness.screens.commands import replay, view
    from harness.screens.scripting.scripted import BATCH
    from harness.screens.trajectories.trajectory import episode_folders

    if args.view:
        view(args)
        return Output({"stopped": True}, [], "Stopped.")
    count, start = len(episode_folders(args.episodes)), args.episodes.resolve()
    folder = args.tranche or next((path for path in (start, *start.parents) if (path / manifest.NAME).is_file()), None)
    if folder is None:
        cause = "is in no tranche. Name its tranche with --tranche" if count else "holds no recorded episode"
        raise BadInput(f"{args.episodes} {cause}.")
    with pool(workspace, small=count <= BATCH) as mapped:
        results = replay(folder, args, mapped)
    differing = sum(each.problem is not None for each in results)
    data = {"episodes": [{"path": each.path, "difference": each.problem} for each in results]}
    advice = f"{count - differing:,} of {count:,} episodes replay."
    if not (args.graders or (folder / "graders").exists()):
        advice += " There are no graders here, so the verdicts are not confirmed."
    return Output(data, [str(each) for each in results], advice, int(differing > 0))
