"""`tieout demo`: the real path on synthetic books, in a workspace of its own so that they never mix with real ones."""

from argparse import ArgumentParser, Namespace

from books.problems import BadInput
from harness.schema.results import Result
from harness.schema.submission import Submission
from pipeline.cli.commands import Output
from pipeline.registers.operators import stored_operators
from pipeline.workspace.atomic import discard
from pipeline.workspace.home import Workspace, progress, suggest

EXAMPLE = ""
TRANCHE = "2026-01"
INSTANCES = 24
_SETTINGS = {"consent": "Synthetic books: nobody's consent is needed", "synthetic": True}


def declare(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace, workspace: Workspace) -> Output:
    from books.export import ReadOptions
    from books.synthetic import YEAR, write_operators
    from books.synthetic.service import DECLARED, write_service_business
    from faults.injector.mix import Mix
    from harness.environment import Environment
    from harness.reference import play
    from harness.tranche import Tranche
    from pipeline.cli.commands.build import build
    from pipeline.intake.onboarding import plan_addition
    from pipeline.registers.request import Request

    demo = _fresh(Workspace(workspace.home / "demo"))
    progress.info("Writing a year of books for four synthetic businesses")
    for number, operator in enumerate(write_operators(demo.home / "exports")):
        given = {**_SETTINGS, "split": "eval" if number == 2 else "train"}
        plan_addition(demo, operator.name, [operator.export, *operator.evidence], ReadOptions(), given).save(demo)
    name, files = write_service_business(demo.home / "exports", YEAR)
    plan_addition(demo, name, files, ReadOptions(), {**_SETTINGS, "linked": DECLARED}).save(demo)
    built = build(demo, TRANCHE, Request(instances=INSTANCES, mix=Mix(each_family=True)), causes_shown=0)
    if built.status:
        return built

    tranche = Tranche(demo.candidate(TRANCHE))
    # A task with one fault is the quickest to follow.
    record = min(tranche.records.values(), key=lambda record: (len(record.faults) != 1, record.level))
    folder, right = tranche.task_folder(record.instance_id), record.oracle.reference_submission
    environment = Environment(folder)
    environment.reset()
    steps = play(environment, right)
    empty = Submission(instance_id=record.instance_id).model_dump_json().encode()
    results = {"right": tranche.grade_state(environment.state), "empty": tranche.grade(empty)}
    text = [
        (folder / "task.md").read_text("utf-8").partition("## What you have")[0],
        f"The whole task is in {folder}",
        "",
        f"Its fault, which the agent never sees: {record.fault.kind} at {record.fault.affected_voucher}. The fix:",
        *(f"  {line.amount_cents:>+12,}  {line.account}" for fix in right.adjustments for line in fix.lines),
        f"  and {record.oracle.measure} is then {record.oracle.expected_cents:,} cents.",
        "",
        f"The right answer went through the agent's tools: {', '.join(dict.fromkeys(call.tool for call, _ in steps))}.",
        *(f"The {name} answer: {_scores(result)}" for name, result in results.items()),
        "",
        *built.text,
    ]
    data = {
        **(built.data or {}),
        "home": demo.home,
        "instance_id": record.instance_id,
        "fault": record.fault.model_dump(),
    }
    data["results"] = {name: result.model_dump() for name, result in results.items()}
    own = suggest(workspace, "add", "NAME", "FILE", "--consent", "TEXT")
    serve = suggest(demo, "serve", TRANCHE, "--instance", record.instance_id)
    advice = f"Nobody has signed off on it. {built.advice}\nTo give this task to an MCP client: {serve}"
    return Output(data, text, f"{advice}\nOr bring your own books: {own}")


def _fresh(demo: Workspace) -> Workspace:
    """Starts again, unless that would delete something that the demo did not make."""
    if demo.home.exists():
        if not demo.exists or not all(operator.settings.synthetic for operator in stored_operators(demo)):
            raise BadInput(f"{demo.home} holds something other than the demo. Move it, or name another --home.")
        discard(demo.home)
    demo.create()
    return demo


def _scores(result: Result) -> str:
    verdict = "passed" if result.passed else "failed"
    return f"reconciliation {result.reconciliation}, diagnosis {result.diagnosis}, {verdict}"
