"""Writes all that an agent sees: the brief, the policy, the tables and the statement files."""

from functools import lru_cache
from pathlib import Path

from books.store import parquet_bytes
from faults.evidence.month_with_evidence import EVIDENCE_CACHE_SIZE, MonthWithEvidence
from faults.evidence.statements import statement_files
from faults.injector.linked_kinds import LINKED_KINDS
from faults.kinds import KINDS, further_errors
from faults.pages import template
from faults.policy import PRICE_SENDER
from faults.profiles import FAMILY_PROFILES
from harness.grading.answer_checks import CITATIONS_PER_FAULT
from harness.grading.clearing import LINES_PER_MATCH
from harness.schema.tables import STATEMENT_FILES
from harness.schema.task import Task


def pages(task: Task, scene: MonthWithEvidence) -> dict[str, str]:
    """By path. What they say depends on the clean month, its evidence and the terms, and never on the faults."""
    documents, family = scene.papers.documents.values(), FAMILY_PROFILES[task.terms.family]
    kinds = [name for name, kind in KINDS.items() if family.lists_standard_kinds and scene.level in kind.levels]
    kinds += [name for name, kind in LINKED_KINDS.items() if kind.family == family.name]
    slots = {
        "terms": task.terms,
        "level": scene.profile,
        "family": family,
        "facts": scene.month.facts,
        "origin": scene.month.origin,
        "policy": scene.policy,
        "labels": scene.labels,
        "has": {name: not frame.is_empty() for name, frame in task.tables.items()},
        "taxed": "tax" in task.roles.values() or any(document.tax_percent for document in documents),
        "kinds": kinds,
        "further_errors": [] if family.is_linked else further_errors(scene.level),
        "price_sender": PRICE_SENDER,
        "citations": CITATIONS_PER_FAULT,
        "lines_per_match": LINES_PER_MATCH,
    }
    return {"task.md": template(family.brief).render(slots), "ledger/policy.md": template(family.policy).render(slots)}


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


def _files(task: Task, evidence: MonthWithEvidence) -> dict[str, bytes]:
    """Tables that no fault changed are encoded once for all the tasks that share them."""
    files, kept = {path: page.encode() for path, page in pages(task, evidence).items()}, _encoded(evidence)
    clean = evidence.tables | evidence.bank.tables | evidence.papers.tables
    for name, frame in task.tables.items():
        if frame is not clean.get(name):
            files |= _table_files(task, name)
        else:
            kept[name] = kept.get(name) or _table_files(task, name)
            files |= kept[name]
    return files


@lru_cache(maxsize=EVIDENCE_CACHE_SIZE)
def _encoded(evidence: MonthWithEvidence) -> dict[str, dict[str, bytes]]:
    """Filled as tables are met."""
    return {}


def _table_files(task: Task, name: str) -> dict[str, bytes]:
    files = {f"ledger/{name}.parquet": parquet_bytes(task.tables[name])}
    if name == "bank_lines" and task.tables["statements"].height:  # Neither format can be empty.
        files.update(zip(STATEMENT_FILES, map(str.encode, statement_files(task)), strict=True))
    return files
