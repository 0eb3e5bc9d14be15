"""`tieout recall`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from pipeline.cli.arguments import label
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace, suggest

EXAMPLE = '2026-12 --reason "a leak"'


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("tranche", type=label)
    parser.add_argument("--reason", default="", metavar="TEXT", help="kept in the record of releases")
    parser.add_argument("--dry-run", action="store_true", help="only list")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.registers.releases import latest_revision, releases
    from pipeline.release.recalling import recall, recipients, released

    workspace.require()
    tranche = args.tranche
    release = released(workspace, tranche) if args.dry_run else recall(workspace, tranche, args.reason)
    holders = recipients(workspace, tranche)
    revision = latest_revision(workspace, tranche) if release.recall else None
    data = {"tranche": tranche, "status": "recalled" if release.recall else "released", "revision": revision}
    text = [
        f"{'Recalled' if release.recall else 'A recall would take back'} {tranche}: {len(release.tasks):,} tasks",
        *(
            f"  {token} {period}: {' '.join(month.tasks)}"
            for token, part in release.operators.items()
            for period, month in part.months.items()
        ),
        "Recipients" if holders else "Nobody has received it.",
    ]
    for each in holders:
        text.append(f"  {each.customer}: {', '.join(each.bundles)}; last sent {each.last_sent:%Y-%m-%d}")
        text += [f"    {place}" for place in each.places]
    if revision is None:
        advice = "Nothing was changed. Next: run this again without --dry-run."
    elif revision in releases(workspace):
        advice = f"{revision} replaces it."
    else:
        build = suggest(workspace, "build", "--tranche", revision, "--instances", len(release.tasks))
        take_back = "delete the bundles above, ask each recipient to delete its copies, " if holders else ""
        advice = f"Next: {take_back}mend the cause, then\n  {build}"
    return Output({**data, "tasks": release.tasks, "recipients": [*map(asdict, holders)]}, text, advice)
