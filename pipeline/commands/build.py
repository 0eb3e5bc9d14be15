"""`tieout build`."""

import datetime
from argparse import Namespace

from books.problems import BadInput
from faults.kinds import KINDS
from pipeline.arguments.mix import read_mix
from pipeline.build_stages import EVIDENCE, SCAN_CANDIDATE, TASKS, consenting
from pipeline.commands import Reply, suggest
from pipeline.operators import stored_operators
from pipeline.request import Request, refuse_if_released, request_file
from pipeline.runs import failures, runner
from pipeline.stage import Outcome
from pipeline.workspace import Workspace, write_stored


def run(args: Namespace, workspace: Workspace) -> Reply:
    request = Request(instances=args.instances, seed=args.seed, mix=read_mix(args))
    return build(workspace.require(), args.tranche or f"{datetime.date.today():%Y-%m}", request)


def build(workspace: Workspace, tranche: str, request: Request) -> Reply:
    if not stored_operators(workspace):
        raise BadInput("This workspace has no operator. Run `tieout add` first.")
    refuse_if_released(workspace, tranche)
    operators, _ = consenting(workspace), workspace.key  # Bad settings or a wrong key are refused before any write.
    data: dict[str, object] = {"tranche": tranche, "path": None, "instances": 0}
    with runner(workspace) as jobs:
        for operator in operators:
            if failed := [f"{operator.token} {line}" for line in failures(jobs.run("prepare_books", operator.token))]:
                return Reply(data | {"status": "failed", "causes": failed}, [], "\n".join(failed), 1)
        write_stored(request_file(workspace, tranche), request)
        outcomes = jobs.run("build_tranche", tranche)

    counts = outcomes.get(TASKS.name, Outcome()).counts
    causes = [cause for outcome in outcomes.values() for cause in outcome.causes]
    data |= {"instances": counts.get("tasks", 0), "kinds": {kind: counts[kind] for kind in KINDS if kind in counts}}
    if failed := failures(outcomes):
        short = any(outcomes[stage.name].failures for stage in (EVIDENCE, TASKS) if stage.name in outcomes)
        advice = ["Next: ask for fewer tasks, add books, or mend a cause above."] if short else []
        data |= {"status": "shortfall" if short else "failed", "causes": failed + causes}
        return Reply(data, [], "\n".join([*failed, *(f"  {cause}" for cause in causes), *advice]), 1)

    scan, path = outcomes[SCAN_CANDIDATE.name].counts, workspace.candidate(tranche)
    text = [
        f"Candidate {tranche}: {counts['tasks']:,} tasks, pending review",
        f"Path    {path}",
        f"Faults  {', '.join(f'{counts[kind]:,} {kind}' for kind in KINDS if kind in counts)}",
        f"Scans   {scan['files']:,} files, no leak, {scan['flags']} flags for the reviewer",
        *(f"Passed over: {cause}" for cause in causes),
    ]
    review = suggest(workspace, "review", tranche, "--reviewer", "NAME", "--export", "queue.csv")
    return Reply(data | {"path": path, "status": "pending", "causes": causes}, text, f"Next: {review}")
