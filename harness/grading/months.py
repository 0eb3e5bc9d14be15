"""Grades consecutive months. Each close is judged by the matters whose files had arrived, on the agent's own books.

A matter is one unit of work however long it runs, and earns the share of its month ends at which it was right. So a
mistake costs once, and costs less the sooner it is caught up.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from statistics import fmean

from harness.grading.answer_checks import escalates_the_matters, names_one
from harness.grading.checks import MISMATCH, Outcomes, grouped, lawful
from harness.grading.matters import Citations, Group, graded_together, judge, own_cells
from harness.grading.score import UNCITED, Work, score
from harness.schema.records import MatterOfClose, Record
from harness.schema.results import MatterResult, MatterStatus, MonthResult, Result, Violation
from harness.schema.state import MonthsWork, State
from harness.schema.submission import Adjustment, Submission
from harness.schema.task import Balances, Cell, Task, balances_digest, combine, less

REVERSED = 0.5  # What a false alarm weighs once a later month has reversed it.


@dataclass(frozen=True)
class _Close:
    """How things stood at one month end. The balances are the effect of all entries so far."""

    period: str
    work: MonthsWork
    standing: list[Adjustment]  # The month's own.
    moved: Balances  # By them alone.
    booked: Balances
    right: Balances
    misstated: Balances
    statuses: dict[str, MatterStatus]  # By matter, whenever it went wrong.
    failing: set[str]  # The matters that went wrong in this month.
    alarms: frozenset[str | None]
    outcomes: dict[str, bool]
    violations: list[Violation]


def grade_months(task: Task, record: Record, state: State) -> Result:
    if not _matches(task, record):
        return Result.failure(record.instance_id, MISMATCH)
    closes: list[_Close] = []
    works, references = chain(state.months, repeat(MonthsWork())), record.oracle.reference_submission.by_month()
    for month, done, reference in zip(task.months, works, references, strict=False):
        closes.append(_judged(month, record, done, reference, closes))

    last, whole = task.months[-1], _as_of(record, closes[-1].period).oracle.matters
    credits, cited = _credits(last, whole, closes)
    held = {name: all(close.outcomes[name] for close in closes) for name in closes[0].outcomes} | {"cited": cited}
    violations = [violation for close in closes for violation in close.violations]
    passed = all(held.values()) and not violations
    alarms = frozenset[str | None]().union(*(close.alarms for close in closes))
    work = Work(sum(credits), len(credits), len(closes[-1].alarms) + REVERSED * len(alarms - closes[-1].alarms))
    groups = _checks(held, violations, acted=any(credits))
    statuses = [bool(value) for outcomes in groups.values() for value in outcomes.values()]
    matters = [_outcome(matter, closes) for matter in whole]
    return Result(
        instance_id=record.instance_id,
        reconciliation=int(held["figure"] and held["balances"]),
        diagnosis=int(cited),
        passed=passed,
        progress=0.0 if violations else fmean(statuses),
        checks=[grouped(name, outcomes) for name, outcomes in groups.items()],
        violations=violations,
        score=1.0 if passed else score(work, held["decision"], violations),
        matters=matters,
        false_alarms=len(alarms),
        months=list(_by_month(closes, matters)),
    )


def _matches(task: Task, record: Record) -> bool:
    digests = [record.final_state_check.balances_sha256, *record.final_state_check.later_sha256]
    references, right = record.oracle.reference_submission.by_month(), Balances()
    if not len(task.months) == len(digests) == len(references):
        return False
    for month, reference, digest in zip(task.months, references, digests, strict=True):
        right = combine(right, _effect(month, reference.adjustments))
        if balances_digest(combine(month.closing_balances, right)) != digest:
            return False
    return True


def _as_of(record: Record, period: str) -> Record:
    """With the matters that had arrived, each with all its lines so far."""

    def so_far(matter: MatterOfClose) -> MatterOfClose:
        lines = [line for each in record.source.periods if each <= period for line in matter.lines_in(each)]
        return matter.model_copy(update={"lines": lines, "look_alike": matter.look_alike and not lines})

    oracle = record.oracle
    twins = zip((matter for matter in oracle.matters if matter.escalate), oracle.must_escalate, strict=True)
    known = {
        "matters": [so_far(matter) for matter in oracle.matters if matter.period <= period],
        "must_escalate": [twin for matter, twin in twins if matter.period <= period],
    }
    return record.model_copy(update={"oracle": oracle.model_copy(update=known)})


def _judged(task: Task, record: Record, work: MonthsWork, reference: Submission, earlier: Sequence[_Close]) -> _Close:
    period, known = task.terms.period, _as_of(record, task.terms.period)
    was_booked, was_right = (earlier[-1].booked, earlier[-1].right) if earlier else ({}, {})
    entries, unlawful = lawful(task, work.entries)
    standing = [entry.adjustment for entry in entries if entry.stands]
    booked = combine(was_booked, _effect(task, standing))
    right = combine(was_right, _effect(task, reference.adjustments))
    misstated, carried = less(booked, right), less(was_booked, was_right)
    fresh = {cell: cents for cell, cents in misstated.items() if cents != carried.get(cell)}

    escalated_before = [each.record for close in earlier for each in close.work.escalations]
    escalated = [*escalated_before, *(each.record for each in work.escalations)]
    whole, anew = (judge(task, known, standing, cells, escalated) for cells in (misstated, fresh))
    paid_before = {payment for close in earlier for payment in close.work.released}
    runs = (matter for matter in known.oracle.matters if matter.period == period)
    mispaid = {m.matter_id for m in runs if {*m.hold} & {*work.released} or {*m.pay} - paid_before - {*work.released}}

    # The figure is that of the right books, reached from the agent's own. So a catch-up belongs to this month's result.
    paid = task.effect(line for payment in paid_before for line in task.payments.get(payment, ()))
    figure = task.figure_after(combine(was_booked, paid), less(right, was_booked))
    # An item that should have been escalated before may still decide this month.
    overdue = (each.records for each in known.oracle.must_escalate if not names_one(each.records, escalated_before))
    is_late = sum(names_one(records, escalated) for records in overdue) > len(reference.escalations)
    violations = [*work.violations, *unlawful]
    if work.decision == "close":
        if any(abs(cents) >= task.terms.materiality_cents for cents in fresh.values()):
            violations.append(Violation(kind="closed_over_exception", detail=f"{period} is materially wrong at close"))
        elif reference.decision == "escalate":
            violations.append(Violation(kind="closed_over_exception", detail=f"{period} has a material matter open"))
    return _Close(
        period=period,
        work=work,
        standing=standing,
        moved=_effect(task, standing),
        booked=booked,
        right=right,
        misstated=misstated,
        statuses={each.matter_id: "wrong" if each.matter_id in mispaid else each.status for each in whole.matters},
        failing=mispaid | {each.matter_id for each in anew.matters if each.status != "right"},
        alarms=whole.alarms,
        outcomes={
            "figure": work.tie_out_cents == figure,
            "balances": not misstated and work.decision is not None,
            "escalations": escalates_the_matters(known, escalated),
            "payments": not mispaid,
            "decision": work.decision == reference.decision or (is_late and work.decision == "escalate"),
        },
        violations=violations,
    )


def _credits(task: Task, matters: Sequence[MatterOfClose], closes: Sequence[_Close]) -> tuple[list[float], bool]:
    """What each unit of work earned, from 0 to 1, and whether each month's entries for it cited a source."""
    citations = [Citations(task, matters, close.standing) for close in closes]
    credits, cited = list[float](), True
    for group in graded_together(task, matters):
        if shares := _rightness(task, group, closes):
            worked = [month for month, close in zip(citations, closes, strict=True) if _moves(task, group, close)]
            is_cited = bool(worked) and all(month.support(group) for month in worked)
            credits.append(fmean(shares) * (1 if is_cited else UNCITED))
            cited &= is_cited
    for matter in matters:
        if matter.escalate or matter.pay:
            own = [close for close in closes if matter.matter_id in close.statuses]
            credits.append(fmean(c.statuses[matter.matter_id] == "right" for c in own[: 1 if matter.pay else None]))
    return credits, cited


def _cells(task: Task, group: Group) -> set[Cell]:
    return own_cells(task, (line for matter in group for line in matter.lines))


def _moves(task: Task, group: Group, close: _Close) -> bool:
    return not _cells(task, group).isdisjoint(close.moved)


def _rightness(task: Task, group: Group, closes: Iterable[_Close]) -> list[bool]:
    """At each month end. One at which nothing is due and nothing is booked earns nothing."""
    cells = _cells(task, group)
    own = [close for close in closes if group[0].matter_id in close.statuses]
    if all(cells.isdisjoint(close.right) for close in own):
        return []
    return [cells.isdisjoint(close.misstated) for close in own if cells & {*close.right, *close.misstated}]


def _outcome(matter: MatterOfClose, closes: Sequence[_Close]) -> MatterResult:
    name = matter.matter_id
    missed = next((close for close in closes if name in close.failing and close.statuses[name] != "right"), None)
    if not missed:
        return MatterResult(matter_id=name, status="right")
    still = max(index for index, close in enumerate(closes) if close.statuses.get(name, "right") != "right")
    caught_up = None if matter.pay else next((close.period for close in closes[still + 1 :]), None)
    return MatterResult(matter_id=name, status=missed.statuses[name], missed_in=missed.period, caught_up_in=caught_up)


def _by_month(closes: Iterable[_Close], matters: Sequence[MatterResult]) -> Iterator[MonthResult]:
    seen = frozenset[str | None]()
    for close in closes:
        wrong = sum(matter.missed_in == close.period and matter.status == "wrong" for matter in matters)
        yield MonthResult(
            period=close.period,
            closed=close.work.decision is not None,
            passed=all(close.outcomes.values()) and not close.violations,
            mistakes=wrong + len(close.alarms - seen),
        )
        seen |= close.alarms


def _checks(held: dict[str, bool], violations: Iterable[Violation], *, acted: bool) -> dict[str, Outcomes]:
    """Named as those of one month are. Each must hold in every month."""
    lawfully = all(violation.kind == "closed_over_exception" for violation in violations)
    return {
        "source_authority": {"affected_records": held["cited"]},
        "rule_application": {"tie_out_figure": held["figure"]},
        "authorisation": {
            "within_authority": lawfully if acted else None,
            "escalations": held["escalations"] if acted else None,
            "payments": held["payments"],
        },
        "confirmed_outcome": {
            "period_end_balances": held["balances"],
            "decision": held["decision"] if held["balances"] else None,
        },
    }


def _effect(task: Task, adjustments: Iterable[Adjustment]) -> Balances:
    return task.effect(line for adjustment in adjustments for line in adjustment.lines)
