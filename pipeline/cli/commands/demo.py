"""`tieout demo`: the real path on synthetic books, in a workspace of its own so that they never mix with real ones."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from books.problems import BadInput
from harness.schema.records import Record
from harness.schema.results import Result
from harness.schema.submission import Submission
from pipeline.cli.commands import Output
from pipeline.registers.operators import stored_operators
from pipeline.workspace.atomic import discard
from pipeline.workspace.home import Workspace, progress, suggest

EXAMPLE = ""
TRANCHE = "2026-01"
_TASKS_BY_LEVEL: dict[int, float] = {2: 12, 3: 11, 4: 1}
INSTANCES = 24
_ANSWERS = {"right": "The right answer", "half": "Half of its entries", "empty": "The empty answer"}
_NO_PICTURES = "It has no scans, photographs or ink, because Tesseract is not installed to scan them for leaks."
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
    from leak_audit.ocr.tesseract import tesseract_version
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
    mix = Mix(levels=_TASKS_BY_LEVEL, each_family=True, pictures=bool(tesseract_version()))
    built = build(demo, TRANCHE, Request(instances=INSTANCES, mix=mix), causes_shown=0)
    if built.status:
        return built

    tranche = Tranche(demo.candidate(TRANCHE))
    record = next(record for record in tranche.records.values() if record.oracle.matters)
    folder, right = tranche.task_folder(record.instance_id), record.oracle.reference_submission
    environment = Environment(folder)
    environment.reset()
    steps = play(environment, right)
    half = right.model_copy(update={"adjustments": right.adjustments[: len(right.adjustments) // 2]})
    results = {
        "right": tranche.grade_state(environment.state),
        "half": tranche.grade(half.model_dump_json().encode()),
        "empty": tranche.grade(Submission(instance_id=record.instance_id).model_dump_json().encode()),
    }
    text = [
        *(folder / "task.md").read_text("utf-8").split("\n")[:4],
        *_contents(folder),
        *([] if mix.pictures else [_NO_PICTURES]),
        "",
        *_one_matter(record),
        "",
        f"The right answer went through the agent's tools: {', '.join(dict.fromkeys(call.tool for call, _ in steps))}.",
        *(f"  {_ANSWERS[name]:<21}{_scores(result)}" for name, result in results.items()),
        "",
        f"The other {INSTANCES - 1} tasks are of the lower levels: a few faults to find in tables.",
        *built.text,
    ]
    data = {
        **(built.data or {}),
        "home": demo.home,
        "instance_id": record.instance_id,
        "fault": record.fault.model_dump(),
        "results": {name: results[name].model_dump() for name in ("right", "empty")},
        "scores": {name: result.score for name, result in results.items()},
        "pictures": mix.pictures,
    }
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


def _contents(folder: Path) -> list[str]:
    files = [path for path in (folder / "files").rglob("*") if path.is_file()]
    formats = Counter(sorted(path.suffix.lstrip(".").upper() for path in files))
    return [
        f"The task is in {folder}",
        f"  files/   {len(files)} files: {', '.join(f'{count} {name}' for name, count in formats.most_common())}",
        f"  ledger/  {', '.join(sorted(path.stem for path in (folder / 'ledger').iterdir()))}",
    ]


def _one_matter(record: Record) -> list[str]:
    """One with a short entry and few sources is the quickest to follow."""
    from scenarios.kinds import KINDS

    matters = record.oracle.matters
    sources = {each.matter_id: [path for path in each.evidence if path.startswith("files/")] for each in matters}
    booked = (each for each in matters if each.lines and sources[each.matter_id])
    matter = min(booked, key=lambda each: (len(each.lines), len(sources[each.matter_id])))
    alike = sum(each.look_alike for each in matters)
    return [
        f"Nothing lists its {len(matters)} matters, of which {alike} only seem to need an entry. One that does:",
        f"  {KINDS[matter.kind].summary}, from {', '.join(sources[matter.matter_id])}. In cents, debit positive:",
        *(f"  {line.amount_cents:>+12,}  {line.account}" for line in matter.lines),
    ]


def _scores(result: Result) -> str:
    return f"score {result.score:.2f}, {'passed' if result.passed else 'failed'}"
