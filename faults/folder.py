"""Writes all that an agent sees: the brief, the policy and the tables."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import jinja2

from books.money import DECIMALS
from books.store import parquet_bytes
from faults.month import Month
from harness.task import Task
from harness.truth import CITATIONS_PER_FAULT

_PAGES = {"task.md": "task.md", "ledger/policy.md": "policy.md"}


def templates() -> dict[str, str]:
    return {path: files("faults").joinpath("templates", name).read_text("utf-8") for path, name in _PAGES.items()}


@cache
def _compiled() -> dict[str, jinja2.Template]:
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    return {path: environment.from_string(text) for path, text in templates().items()}


def write_task(task: Task, month: Month, folder: Path) -> None:
    (folder / "ledger").mkdir(parents=True)
    for name, frame in task.tables.items():
        (folder / "ledger" / f"{name}.parquet").write_bytes(parquet_bytes(frame))
    for path, template in _compiled().items():
        page = template.render(
            terms=task.terms,
            facts=month.facts,
            origin=month.origin,
            minor_units=10 ** DECIMALS[month.facts.currency],
            citations=CITATIONS_PER_FAULT,
        )
        (folder / path).write_bytes(page.encode())
