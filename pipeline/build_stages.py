"""The stages that cut a candidate: evidence, certified tasks, assembly, and the scan of the delivered bytes."""

import json
from collections import Counter, defaultdict
from pathlib import Path

from books.store import read_books, stored_months
from faults.chance import Chance
from faults.cut import cut_month
from faults.harvest import harvest
from faults.month import Origin, UnusableMonth
from harness.tranche import read_records
from pipeline.fixed_text import remember_fixed_text
from pipeline.operator_stages import DEIDENTIFY, INGEST, SCAN_BOOKS
from pipeline.operators import StoredOperator, stored_operator, stored_operators
from pipeline.releases import releases, standings
from pipeline.request import stored_request
from pipeline.scanning import SCAN_CHECKS, scan_folder, scan_outcome
from pipeline.stage import Outcome, Stage
from pipeline.units import batch_runner
from pipeline.workspace import Refused, Workspace
from tranches.answer_leaks import answer_leaks, failing_references
from tranches.writer import assemble


def consenting(workspace: Workspace) -> list[StoredOperator]:
    return [operator for operator in stored_operators(workspace) if operator.settings.has_consent]


def _chance(workspace: Workspace, tranche: str) -> Chance:
    return Chance(workspace.key.derive("tasks", tranche, str(stored_request(workspace, tranche).seed)))


def _evidence(workspace: Workspace, tranche: str, folder: Path) -> Outcome:
    """Cuts each closed month that is not yet released out of the books, and derives its evidence."""
    mix, chance = stored_request(workspace, tranche).mix, _chance(workspace, tranche)
    counts, skipped = Counter(months=0, bank_lines=0, documents=0), defaultdict(list)
    for token, standing in standings(workspace, tranche).items():
        settings = stored_operator(workspace, token).settings
        if not standing.consent:
            skipped[token, "operator.toml records no consent"].append("every month")
            continue
        if standing.released_split not in (None, settings.split):
            raise Refused(f"{token} was released as {standing.released_split}. Set `split` back in its operator.toml.")
        source = DEIDENTIFY.folder(workspace, token)
        books, months = read_books(source), stored_months(source)
        causes = json.loads((INGEST.folder(workspace, token) / "unusable.json").read_text())
        causes |= dict.fromkeys(standing.released_months, "already released")
        causes |= dict.fromkeys(set(months) - set(settings.closed(months)), "not closed; see closed_through")
        for period in (month for month in months if month not in causes):
            origin = Origin(token, settings.split, settings.synthetic)
            try:
                counts.update(cut_month(books, period, origin, chance, mix, folder / token / period), months=1)
            except UnusableMonth as cause:
                causes[period] = str(cause)
        for period in sorted(causes.keys() & months):
            skipped[token, causes[period]].append(period)
    listed = [f"{token} {_some(periods)}: {cause}" for (token, cause), periods in skipped.items()]
    failures = {} if counts["months"] else {"has_months": "no month can be used"}
    return Outcome(counts=counts, causes=listed, failures=failures)


def _some(periods: list[str]) -> str:
    return ", ".join(periods) if len(periods) <= 4 else f"{len(periods)} months from {periods[0]} to {periods[-1]}"


def _evidence_inputs(workspace: Workspace, tranche: str) -> object:
    request = stored_request(workspace, tranche).model_dump(exclude={"instances"})
    books = {}
    for operator in consenting(workspace):
        SCAN_BOOKS.passed(workspace, operator.token)
        settings = operator.settings.model_dump(include={"split", "synthetic", "closed_through"})
        books[operator.token] = [stage.passed(workspace, operator.token) for stage in (INGEST, DEIDENTIFY)], settings
    released = {label: release.digest for label, release in releases(workspace).items()}
    return request, books, released, [operator.token for operator in stored_operators(workspace)]


def _tasks(workspace: Workspace, tranche: str, folder: Path) -> Outcome:
    """Injects faults, and keeps the tasks that the blind auditor proves and the grader judges rightly."""
    wanted, cache = stored_request(workspace, tranche).instances, workspace.work(tranche) / "units"
    months = {(path.parent.name, path.name): path for path in sorted(EVIDENCE.folder(workspace, tranche).glob("*/*"))}
    with batch_runner(workspace, wanted, cache) as run:
        harvested = harvest(months, wanted, stored_request(workspace, tranche).mix, _chance(workspace, tranche), run)
    (folder / "instances.jsonl").write_text("".join(f"{r.model_dump_json()}\n" for r, _ in harvested.tasks), "utf-8")
    places = {record.instance_id: path.relative_to(cache).as_posix() for record, path in harvested.tasks}
    (folder / "places.json").write_text(json.dumps(places))

    built = len(harvested.tasks)
    causes = [f"{cause} ({count:,})" if count > 1 else cause for cause, count in harvested.rejections.items()]
    causes += harvested.skipped
    failures = {} if built == wanted else {"enough_tasks": f"the books give {built} of the {wanted} tasks asked for"}
    counts = {"tasks": built, **dict(sorted(harvested.kinds.items())), "rejected": harvested.rejections.total()}
    return Outcome(counts=counts, causes=causes, failures=failures)


def _assemble(workspace: Workspace, tranche: str, folder: Path) -> Outcome:
    """Writes the candidate: task folders, records, harness, datasheet and manifest."""
    source, cache = TASKS.folder(workspace, tranche), workspace.work(tranche) / "units"
    records = read_records(source)
    places = json.loads((source / "places.json").read_text())
    remember_fixed_text(workspace)
    assemble(folder, tranche, records, {instance_id: cache / place for instance_id, place in places.items()})
    found = {"no_answer_leak": answer_leaks(folder), "references_pass": failing_references(folder)}
    counts = Counter(record.split for record in records)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    failures = {check: "; ".join(causes[:5]) for check, causes in found.items() if causes}
    return Outcome(counts={"train": counts["train"], "eval": counts["eval"], "bytes": size}, failures=failures)


def _scan(workspace: Workspace, tranche: str, folder: Path) -> Outcome:
    """Scans the candidate's bytes against every operator's raw exports."""
    return scan_outcome(scan_folder(workspace, workspace.candidate(tranche)))


EVIDENCE = Stage("evidence", ("has_months",), _evidence, inputs=_evidence_inputs)
# Its own batches are cached, so running it again costs little, and mends a cache that was partly deleted.
TASKS = Stage("certified_tasks", ("enough_tasks",), _tasks, EVIDENCE, stored_request, reusable=False)
CANDIDATE = Stage("candidate", ("no_answer_leak", "references_pass"), _assemble, TASKS, place=Workspace.candidate)
SCAN_CANDIDATE = Stage("scanned_candidate", SCAN_CHECKS, _scan, CANDIDATE, reusable=False)
BUILD_STAGES = (EVIDENCE, TASKS, CANDIDATE, SCAN_CANDIDATE)
