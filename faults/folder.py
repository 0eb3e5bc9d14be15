"""Writes all that an agent sees: the brief, the policy, the tables and the statement files."""

from pathlib import Path

import polars as pl

from books.store import parquet_bytes
from faults.evidence.statements import statement_files
from faults.kinds import KINDS
from faults.linked.kinds import BILLING, CROSS_TOOL, LINKED_KINDS, SETTLEMENT
from faults.pages import template
from faults.policy import MOST_ERRORS, PRICE_SENDER
from faults.scene import Scene
from harness.clearing import LINES_PER_MATCH
from harness.tables import STATEMENT_FILES
from harness.task import Task
from harness.truth import CITATIONS_PER_FAULT


def pages(task: Task, scene: Scene) -> dict[str, str]:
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
        "price_sender": PRICE_SENDER,
        "most_errors": MOST_ERRORS[scene.level],
        "citations": CITATIONS_PER_FAULT,
        "lines_per_match": LINES_PER_MATCH,
    }
    brief, policy = ("billing_task.md", "billing_policy.md") if family == BILLING else ("task.md", "policy.md")
    return {"task.md": template(brief).render(slots), "ledger/policy.md": template(policy).render(slots)}


class TaskWriter:
    """Encodes a table again only if it is not the very one that the last task had.

    Tables that no fault can change are hard links. The others never are, or the count of links would show which did.
    """

    def __init__(self) -> None:
        self._frames: dict[str, pl.DataFrame] = {}
        self._files: dict[str, bytes] = {}
        self._written: dict[str, Path] = {}

    def write(self, task: Task, scene: Scene, folder: Path) -> None:
        if task.tables.keys() != self._frames.keys():
            self._frames, self._files, self._written = {}, {}, {}
        for name, frame in task.tables.items():
            if frame is not self._frames.get(name):
                self._frames[name], self._files[f"ledger/{name}.parquet"] = frame, parquet_bytes(frame)
                self._written.pop(f"ledger/{name}.parquet", None)
                if name == "bank_lines":
                    self._files.update(zip(STATEMENT_FILES, map(str.encode, statement_files(task)), strict=True))
        self._files |= {path: page.encode() for path, page in pages(task, scene).items()}
        (folder / "ledger").mkdir(parents=True)
        for path, data in self._files.items():
            if path in self._written:
                (folder / path).hardlink_to(self._written[path])
            else:
                (folder / path).write_bytes(data)
        unfaulted = [*scene.tables, *(scene.papers.tables if scene.level < 3 else ())]
        self._written = {path: folder / path for path in (f"ledger/{name}.parquet" for name in unfaulted)}
