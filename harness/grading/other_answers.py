"""Where an accountant accepted a second answer to a matter, the one that the agent gave is the right one."""

from harness.schema.records import MatterOfClose, OtherAnswer, Record
from harness.schema.submission import Adjustment
from harness.schema.task import Balances, Task, less


def as_answered(task: Task, record: Record, booked: Balances) -> Record:
    """With each accepted answer that was booked in place of the expected one."""
    for other in record.oracle.other_answers:
        oracle, reference = record.oracle, record.oracle.reference_submission
        group = [matter for matter in oracle.matters if matter.matter_id in other.matter_ids]
        undone = [line.model_copy(update={"amount_cents": -line.amount_cents}) for m in group for line in m.lines]
        change = Adjustment(date=task.terms.period_end, lines=[*undone, *other.lines])
        entries = [*reference.adjustments, change]
        right = task.effect(line for entry in entries for line in entry.lines)
        differing = task.effect(change.lines).keys()
        telling = {cell for cell in differing if cell[0] not in task.pooled} or differing
        if less(booked, right).keys().isdisjoint(telling):
            changed = {
                "matters": [_replaced(matter, group, other) for matter in oracle.matters],
                "reference_submission": reference.model_copy(update={"adjustments": entries}),
                "expected_cents": task.figure(right),
            }
            record = record.model_copy(update={"oracle": oracle.model_copy(update=changed)})
    return record


def _replaced(matter: MatterOfClose, group: list[MatterOfClose], other: OtherAnswer) -> MatterOfClose:
    """Each of the group takes the whole answer's cells, so that they are still graded together."""
    if matter not in group:
        return matter
    lines = [line.model_copy(update={"amount_cents": line.amount_cents * (matter is group[0])}) for line in other.lines]
    return matter.model_copy(update={"lines": lines, "look_alike": matter.look_alike and not lines})
