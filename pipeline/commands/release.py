"""`tieout release`."""

from argparse import Namespace

from pipeline.commands import Reply, suggest
from pipeline.release_stages import RELEASE, SIGN_OFF
from pipeline.results import failures
from pipeline.review_log import ReviewLog
from pipeline.reviewing import existing_candidate
from pipeline.runs import runner
from pipeline.workspace import Workspace


def run(args: Namespace, workspace: Workspace) -> Reply:
    existing_candidate(workspace.require(), args.tranche)
    with runner(workspace) as jobs:
        outcomes = jobs.run("release_tranche", args.tranche)
    if refusals := failures(outcomes):
        data = {"tranche": args.tranche, "path": None, "status": "refused", "causes": refusals}
        review = suggest(workspace, "review", args.tranche, "--reviewer", "NAME")
        if unsigned := outcomes[SIGN_OFF.name].failures:
            lines = [f"{args.tranche} is not released: {'; '.join(unsigned.values())}.", f"Next: {review}"]
        else:
            advice = f"Next: mend what is named above. New content needs a review: {review}"
            lines = [f"{args.tranche} is not released.", *refusals, advice]
        return Reply(data, [], "\n".join(lines), 1)
    path, tasks = workspace.released(args.tranche), outcomes[RELEASE.name].counts["tasks"]
    audit = ReviewLog(workspace).report_file(args.tranche)
    return Reply(
        {"tranche": args.tranche, "path": path, "status": "released", "instances": tasks, "audit_report": audit},
        [f"Released {args.tranche}: {tasks:,} tasks", f"Path   {path}", f"Audit  {audit}"],
        f"Next: {suggest(workspace, 'deliver', args.tranche, '--to', 'CUSTOMER')}",
    )
