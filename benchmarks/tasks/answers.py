"""Right answers in other forms, and near misses. Each is made from the task's tables and the reference."""

from collections.abc import Iterator
from random import Random
from typing import Any

import polars as pl

from harness.grading.clearing import LINES_PER_MATCH, cash_items
from harness.schema.records import Record
from harness.schema.submission import Adjustment, Escalation, Finding, Line, Match, Submission
from harness.schema.tables import CONTROL_ROLES, RESULT_TYPES
from harness.schema.task import Task

Changes = Iterator[tuple[str, dict[str, Any]]]


def variations(task: Task, record: Record, random: Random) -> Iterator[tuple[str, Submission, bool]]:
    """Each with its name, and whether it must pass."""
    right = record.oracle.reference_submission
    makers = [(_other_forms, True), (_near_misses, False)]
    if record.family == "bank_reconciliation":
        makers += [(_other_reconciliations, True), (_wrong_reconciliations, False)]
    for make, passes in makers:
        for name, changes in make(task, record, right, random):
            yield name, right.model_copy(update=changes), passes


def has_faults_that_offset(task: Task, record: Record) -> bool:
    """In the net result, or in cash."""
    results = {account for account, kind in task.types.items() if kind in RESULT_TYPES}
    for accounts in (results, {account for account, role in task.roles.items() if role == "cash"}):
        entries = record.oracle.reference_submission.adjustments
        totals = {sum(line.amount_cents for line in entry.lines if line.account in accounts) for entry in entries}
        if any(cents and -cents in totals for cents in totals):
            return True
    return False


def _with(entry: Adjustment, **changes: object) -> Adjustment:
    return entry.model_copy(update=changes)


def _negated(lines: list[Line]) -> list[Line]:
    return [line.model_copy(update={"amount_cents": -line.amount_cents}) for line in lines]


def _other_forms(task: Task, record: Record, right: Submission, random: Random) -> Changes:
    entries, faults = right.adjustments, record.faults
    yield "another record", {"findings": [Finding(record=random.choice(sorted(f.records))) for f in faults]}
    yield "every record of each fault", {"findings": [Finding(record=name) for f in faults for name in f.records]}
    optional = [Escalation(record=name) for name in record.oracle.may_escalate[-1:]]
    yield "an optional escalation", {"escalations": [*right.escalations, *optional]}
    if not entries:
        return
    yield "an earlier date", {"adjustments": [_with(e, date=task.terms.period_start) for e in reversed(entries)]}
    cited = [_with(e, evidence=[random.choice(f.evidence)]) for e, f in zip(entries, faults, strict=True)]
    yield "other evidence", {"adjustments": cited}
    lines, evidence = [line for e in entries for line in e.lines], [name for e in entries for name in e.evidence]
    yield "one entry", {"adjustments": [_with(entries[0], lines=random.sample(lines, len(lines)), evidence=evidence)]}
    bare = [
        line if task.roles[line.account] in CONTROL_ROLES else line.model_copy(update={"party": None}) for line in lines
    ]
    yield "no needless party", {"adjustments": [_with(entries[0], lines=bare, evidence=evidence)]}
    rebooked = []
    for entry, fault in zip(entries, faults, strict=True):
        rows = task.month.filter(voucher_id=fault.affected_voucher).select("account", "party", "amount_cents")
        booked = [Line(**row) for row in rows.rows(named=True)]
        rebooked += [_with(entry, lines=part) for part in (_negated(booked), booked + entry.lines) if part]
    yield "reverse and rebook", {"adjustments": rebooked}


def _near_misses(task: Task, record: Record, right: Submission, random: Random) -> Changes:
    findings, entries = right.findings or [], right.adjustments
    involved = {name for fault in record.faults for name in (*fault.records, *fault.evidence)}
    involved |= {name for matter in record.oracle.must_escalate for name in matter.records}
    bystanders = sorted(set(task.month["voucher_id"]) - involved - set(record.oracle.may_escalate))
    yield "a cent off", {"tie_out_cents": (right.tie_out_cents or 0) + random.choice([-1, 1])}
    yield "the other decision", {"decision": "close" if right.decision == "escalate" else "escalate"}
    yield "no diagnosis", {"findings": None}
    if bystanders:
        other = random.choice(bystanders)
        yield "one finding too many", {"findings": [*findings, Finding(record=other)]}
        yield "a needless escalation", {"escalations": [*right.escalations, Escalation(record=other)]}
        if entries:
            yield "a neighbour named", {"findings": [Finding(record=other), *findings[1:]]}
            yield "irrelevant evidence", {"adjustments": [_with(entry, evidence=[other]) for entry in entries]}
    if right.escalations:
        yield "nothing escalated", {"escalations": []}
    if not entries:
        return
    first, *rest = random.sample(entries, len(entries))
    line, *lines = first.lines
    yield "a fault not named", {"findings": findings[1:]}
    yield "a correction left out", {"adjustments": rest}
    yield "a correction the wrong way", {"adjustments": [_with(first, lines=_negated(first.lines)), *rest]}
    yield "a correction booked twice", {"adjustments": [first, *entries]}
    up, down, *_ = task.effect(first.lines)  # Two balances, since two lines may be on one.
    cent = [Line(account=account, party=party, amount_cents=by) for (account, party), by in ((up, 1), (down, -1))]
    yield "a correction a cent off", {"adjustments": [_with(first, lines=[*first.lines, *cent]), *rest]}
    plug = line.model_copy(update={"account": random.choice(sorted(task.types.keys() - {line.account}))})
    yield "a plug", {"adjustments": [_with(first, lines=[plug, *lines]), *rest]}
    if any(task.roles[line.account] in CONTROL_ROLES and line.party for line in first.lines):
        nameless = [line.model_copy(update={"party": None}) for line in first.lines]
        yield "no party on a control account", {"adjustments": [_with(first, lines=nameless), *rest]}


def _other_reconciliations(task: Task, record: Record, right: Submission, random: Random) -> Changes:
    matches = random.sample(right.matches, len(right.matches))
    size = random.randint(2, LINES_PER_MATCH)
    joined = [
        Match(bank_lines=[b for m in group for b in m.bank_lines], vouchers=[v for m in group for v in m.vouchers])
        for group in (matches[at : at + size] for at in range(0, len(matches), size))
    ]
    yield "matches joined", {"matches": joined}
    yield "matches in another order", {"matches": matches}

    legs = cash_items(task)
    earlier = {leg[1:]: leg.record for leg in legs if leg.date < task.terms.period_start}
    names = {row[0]: earlier.pop(row[1:], row[0]) for row in task.tables["outstanding_items"].rows()}
    yield "last month's vouchers named", _renamed(right, names)

    alike: dict[object, list[str]] = {}
    single = {leg.record for leg in legs if sum(other.record == leg.record for other in legs) == 1}
    for leg in legs:
        if leg.record in single - set(record.oracle.clearing.unsettled) and leg.date >= task.terms.period_start:
            alike.setdefault(leg[1:], []).append(leg.record)
    if twins := {a: b for group in alike.values() for a, b in zip(group, group[::-1], strict=True) if a != b}:
        yield "twins exchanged", _renamed(right, twins)


def _renamed(right: Submission, names: dict[str, str]) -> dict[str, Any]:
    matches = [m.model_copy(update={"vouchers": [names.get(v, v) for v in m.vouchers]}) for m in right.matches]
    return {"matches": matches, "outstanding": [names.get(v, v) for v in right.outstanding]}


def _wrong_reconciliations(task: Task, record: Record, right: Submission, random: Random) -> Changes:
    unsettled = set(record.oracle.clearing.unsettled)
    matches = random.sample(right.matches, len(right.matches))
    if len(matches) > LINES_PER_MATCH:
        whole = Match(
            bank_lines=[b for m in matches for b in m.bank_lines], vouchers=[v for m in matches for v in m.vouchers]
        )
        yield "one match of everything", {"matches": [whole]}
    if matches:
        yield "a line not matched", {"matches": matches[1:]}
        if cleared := [v for v in matches[0].vouchers if v not in {*unsettled, *right.outstanding}]:
            yield "a cleared item called outstanding", {"outstanding": [*right.outstanding, cleared[0]]}
    if len(matches) > 1:
        one, other, *rest = matches
        amounts = task.tables["bank_lines"].filter(pl.col("line_id").is_in(one.bank_lines + other.bank_lines))
        if amounts["amount_cents"].abs().n_unique() == 2:
            crossed = [Match(bank_lines=a.bank_lines, vouchers=b.vouchers) for a, b in ((one, other), (other, one))]
            yield "two matches crossed", {"matches": [*crossed, *rest]}
    if due := [name for name in right.outstanding if name not in unsettled]:
        yield "an outstanding item left out", {"outstanding": sorted(set(right.outstanding) - {random.choice(due)})}
