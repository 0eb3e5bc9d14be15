"""Which items of the checklist say something false about the books as they were left."""

from harness.schema.records import Record
from harness.schema.state import ChecklistItem, State
from harness.schema.tables import CONTROL_ROLES, RECORD_IDS, RESULT_TYPES
from harness.schema.task import Balances, Task

_TABLES: dict[ChecklistItem, str] = {
    "bank": "bank_lines",
    "documents": "documents",
    "subledgers": "subledger",
    "cut_off": "schedules",
}


def false_items(task: Task, record: Record, state: State, misstated: Balances) -> list[ChecklistItem]:
    """An open item claims nothing. One with a matter to escalate or a known exception may be called unresolved."""
    if not record.oracle.grades_checklist:
        return []
    wrong, false = {_item_of(task, account) for account, _ in misstated}, []
    letters = {matter.records[0][0] for matter in record.oracle.must_escalate}
    for item, status in state.checklist:
        in_doubt = RECORD_IDS[_TABLES[item]][1] in letters or task.tables["known_exceptions"].height > 0
        holds = {
            "open": True,
            "done": item not in wrong,
            "not_applicable": item not in wrong and task.tables[_TABLES[item]].is_empty(),
            "unresolved": item in wrong or in_doubt,
        }
        false += [] if holds[status] else [item]
    return false


def _item_of(task: Task, account: str) -> ChecklistItem:
    if (role := task.roles[account]) == "cash":
        return "bank"
    if role in CONTROL_ROLES:
        return "subledgers"
    return "documents" if role == "tax" or task.types[account] in RESULT_TYPES else "cut_off"
