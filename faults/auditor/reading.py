"""Reads a task. What is worked out from some tables is kept, for the next task that has those very tables."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from faults.auditor.ledger import Ledger
from faults.auditor.rulebook import Rulebook
from faults.auditor.sources import Sources
from faults.policy import Policy
from harness.schema.task import Task, Terms

_RULES = ("accounts", "coding_rules", "schedules")
_EVIDENCE = ("bank_lines", "remittances", "documents", "document_lines", "originals", "rates", "messages", "schedules")


@dataclass(frozen=True)
class _Part:
    """Some of a task's tables. It holds no others, so nothing that is kept can depend on them."""

    task: Task = field(compare=False)
    identity: tuple[object, ...]


def read(task: Task, policy: Policy) -> tuple[Ledger, Sources]:
    excepted = frozenset(task.tables["known_exceptions"]["record"])
    rulebook = _rulebook(_part(task, _RULES), policy)
    terms = replace(task.terms, instance_id="", measure="cash", family="period_close")  # They bear on no evidence.
    return Ledger(task, policy, rulebook), _sources(_part(task, _EVIDENCE), terms, policy, excepted)


def _part(task: Task, names: tuple[str, ...]) -> _Part:
    tables = {name: task.tables[name] for name in names}
    return _Part(Task(tables), tuple(map(id, tables.values())))


@lru_cache(maxsize=2)
def _rulebook(part: _Part, policy: Policy) -> Rulebook:
    return Rulebook(part.task, policy)


@lru_cache(maxsize=2)
def _sources(part: _Part, terms: Terms, policy: Policy, excepted: frozenset[str]) -> Sources:
    return Sources(part.task.tables, terms, policy, excepted)
