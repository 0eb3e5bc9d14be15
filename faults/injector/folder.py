"""Writes all that an agent sees: the brief, the policy, the tables and the statement files."""

from functools import lru_cache
from pathlib import Path

from books.store import parquet_bytes
from faults.evidence.month_with_evidence import SCENES_KEPT, MonthWithEvidence
from faults.evidence.statements import statement_files
from faults.injector.linked_kinds import BILLING, CROSS_TOOL, LINKED_KINDS, SETTLEMENT
from faults.kinds import KINDS, further_errors
from faults.pages import template
from faults.policy import MOST_ERRORS, PRICE_SENDER
from harness.grading.answer_checks import CITATIONS_PER_FAULT
from harness.grading.clearing import LINES_PER_MATCH
from harness.schema.tables import STATEMENT_FILES
from harness.schema.task import Task


def pages(task: Task, scene: MonthWithEvidence) -> dict[str, str]:
    """By path. What they say depends on the scene and the terms, and never on the faults."""
    documents = scene.papers.documents.values()
    family, kinds = task.terms.family, [name for name, kind in KINDS.items() if scene.level in kind.levels]
    if family == BILLING:
        kinds = [name for name, kind in LINKED_KINDS.items() if kind.family == BILLING]
    slots = {
        "terms": task.terms,
        "facts": scene.month.facts,
        "origin": scene.month.origin,
        "policy": scene.policy,
        "labels": scene.labels,
        "has": {name: not frame.is_empty() for name, frame in task.tables.items()},
        "taxed": "tax" in task.roles.values() or any(document.tax_percent for document in documents),
        "kinds": [*kinds, SETTLEMENT] if family == CROSS_TOOL else kinds,
        "further_errors": [] if family == CROSS_TOOL else further_errors(scene.level),
        "price_sender": PRICE_SENDER,
        "most_errors": MOST_ERRORS[scene.level],
        "citations": CITATIONS_PER_FAULT,
        "lines_per_match": LINES_PER_MATCH,
    }
    brief, policy = ("billing_task.md", "billing_policy.md") if family == BILLING else ("task.md", "policy.md")
    return {"task.md": template(brief).render(slots), "ledger/policy.md": template(policy).render(slots)}


class TaskWriter:
    """A file that is the same as one of an earlier task is a hard link to it.

    Counts of links hint at the fault, so an agent only ever gets a copy of the folder.
    """

    def __init__(self) -> None:
        self._written: dict[tuple[str, bytes], Path] = {}

    def write(self, task: Task, scene: MonthWithEvidence, folder: Path) -> None:
        (folder / "ledger").mkdir(parents=True)
        for name, data in _files(task, scene).items():
            path = folder / name
            if (first := self._written.setdefault((name, data), path)) is path:
                path.write_bytes(data)
            else:
                path.hardlink_to(first)


def _files(task: Task, scene: MonthWithEvidence) -> dict[str, bytes]:
    """Tables that are the scene's own are encoded once for all its tasks."""
    files, kept = {path: page.encode() for path, page in pages(task, scene).items()}, _encoded(scene)
    clean = scene.tables | scene.bank.tables | scene.papers.tables
    for name, frame in task.tables.items():
        if frame is not clean.get(name):
            files |= _table_files(task, name)
        else:
            kept[name] = kept.get(name) or _table_files(task, name)
            files |= kept[name]
    return files


@lru_cache(maxsize=SCENES_KEPT)
def _encoded(scene: MonthWithEvidence) -> dict[str, dict[str, bytes]]:
    """Filled as tables are met."""
    return {}


def _table_files(task: Task, name: str) -> dict[str, bytes]:
    files = {f"ledger/{name}.parquet": parquet_bytes(task.tables[name])}
    if name == "bank_lines":
        files.update(zip(STATEMENT_FILES, map(str.encode, statement_files(task)), strict=True))
    return files
