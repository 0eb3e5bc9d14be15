"""`tieout recall`."""

from argparse import Namespace
from dataclasses import asdict

from pipeline.commands import Reply, suggest
from pipeline.recalling import recall, recipients, released
from pipeline.releases import latest_revision, releases
from pipeline.workspace import Workspace


def run(args: Namespace, workspace: Workspace) -> Reply:
    tranche = args.tranche
    release = (
        released(workspace.require(), tranche) if args.dry_run else recall(workspace.require(), tranche, args.reason)
    )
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
        *(f"  {each.customer}: {', '.join(each.bundles)}; last sent {each.last_sent:%Y-%m-%d}" for each in holders),
    ]
    if revision is None:
        advice = "Nothing was changed. Next: run this again without --dry-run."
    elif revision in releases(workspace):
        advice = f"{revision} replaces it."
    else:
        build = suggest(workspace, "build", "--tranche", revision, "--instances", len(release.tasks))
        advice = f"Next: {'ask each recipient to delete it, ' if holders else ''}mend the cause, then\n  {build}"
    return Reply({**data, "tasks": release.tasks, "recipients": [*map(asdict, holders)]}, text, advice)
