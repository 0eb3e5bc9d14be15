"""The record of a full close: its matters, its reference solution, and what was authored."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from harness.grading.matters import graded_together
from harness.schema.records import (
    FULL_CLOSE,
    Authored,
    Exposure,
    Fault,
    FinalStateCheck,
    LaterEntry,
    MatterOfClose,
    Oracle,
    Record,
    Source,
)
from harness.schema.records import Matter as ToEscalate
from harness.schema.submission import Adjustment, Escalation, Line, MonthAnswer, Submission
from harness.schema.task import Balances, Task, balances_digest, combine
from scenarios.business.records import Lines
from scenarios.composing.filing import Filing
from scenarios.composing.ledger import Ledger, period_end_entries
from scenarios.composing.payments import pay_and_hold, run_at
from scenarios.matters.bookkeeping import is_authored
from scenarios.matters.kind import Matter


class Month(NamedTuple):
    task: Task
    ledger: Ledger
    filing: Filing


def record_of(months: Sequence[Month]) -> Record:
    world, terms, spine = months[0].ledger.world, months[0].task.terms, months[0].ledger.business.spine
    by_end = {month.task.terms.period_end: month for month in months}
    matters = {m: _described(number, m, by_end[m.end]) for number, m in enumerate(world.matters, 1)}
    answers, digests, booked, paid = list[MonthAnswer](), list[str](), Balances(), Balances()
    for task, _, _ in months:
        answers.append(answer := _answer(task, matters, combine(booked, paid)))
        booked = combine(booked, task.effect(line for entry in answer.adjustments for line in entry.lines))
        paid = combine(paid, task.effect(line for payment in answer.release for line in task.payments[payment]))
        digests.append(balances_digest(combine(task.closing_balances, booked)))
    first, *later = answers
    given = first.model_dump(exclude=None if later else {"period"})
    reference = Submission(instance_id=terms.instance_id, findings=[], later_months=later, **given)
    return Record(
        instance_id=terms.instance_id,
        split=spine.origin.split,
        level=terms.level,
        family=terms.family,
        source=Source(
            operator=spine.origin.operator,
            period=spine.facts.period,
            synthetic=spine.origin.synthetic,
            scopes=spine.facts.scopes,
            later_periods=[answer.period for answer in later],
        ),
        fault=Fault(kind=FULL_CLOSE, affected_voucher=None),
        oracle=Oracle(
            measure=terms.measure,
            expected_cents=first.tie_out_cents,
            restores_source=False,
            reference_submission=reference,
            must_escalate=[ToEscalate(kind=m.kind, records=m.evidence) for m in matters.values() if m.escalate],
            matters=list(matters.values()),
            authored=_authored(*months[-1]),
        ),
        final_state_check=FinalStateCheck(balances_sha256=digests[0], later_sha256=digests[1:]),
        exposure=Exposure(vouchers=spine.facts.vouchers, unique_vouchers=spine.facts.unique_vouchers),
    )


def _answer(task: Task, matters: Mapping[Matter, MatterOfClose], earlier: Balances) -> MonthAnswer:
    """Of one month. `earlier` are the entries and payments of those before."""
    terms, summaries = task.terms, {matter.kind.name: matter.kind.summary for matter in matters}
    due = [each.model_copy(update={"lines": each.lines_in(terms.period)}) for each in matters.values()]
    entries = [entry for group in graded_together(task, due) if (entry := _entry(task, group, summaries))]
    new = {matter: each for matter, each in matters.items() if each.period == terms.period}
    return MonthAnswer(
        period=terms.period,
        tie_out_cents=task.figure_after(earlier, task.effect(line for entry in entries for line in entry.lines)),
        adjustments=entries,
        escalations=[Escalation(record=m.evidence[0], reason=summaries[m.kind]) for m in new.values() if m.escalate],
        release=[payment for each in new.values() for payment in each.pay],
        decision="escalate" if any(matter.at_stake >= terms.materiality_cents for matter in new) else "close",
    )


def _described(number: int, matter: Matter, month: Month) -> MatterOfClose:
    task, ledger, filing = month
    paths, start = filing.sources(matter), ledger.business.start
    pay, hold = pay_and_hold(matter, ledger) if matter is run_at(ledger) else ([], [])
    keys = [*matter.records, *(entry.key for entry in period_end_entries(matter, ledger.world))]
    banked = [line.account for line in ledger.bank_lines if line.date >= start and line.key in matter.records]
    statements = [filing.statements[account] for account in banked if account in filing.statements]
    return MatterOfClose(
        matter_id=f"M{number:05}",
        kind=matter.kind.name,
        period=task.terms.period,
        on_real_vouchers=matter.on_real_vouchers,
        evidence=list(dict.fromkeys([*paths, *(ledger.ids[key] for key in keys if key in ledger.ids), *statements])),
        parties=[party.token for party in matter.parties],
        lines=_lines(matter.entry),
        look_alike=matter.is_look_alike and not pay,
        escalate=matter.at_stake > 0,
        ways=sorted({way for path in paths for way in filing.files[path].ways}),
        later=[LaterEntry(period=f"{end:%Y-%m}", lines=_lines(lines)) for end, lines in matter.later.items()],
        pay=pay,
        hold=hold,
    )


def _lines(lines: Lines) -> list[Line]:
    return [Line(account=account, party=party, amount_cents=cents) for account, party, cents in (x.row for x in lines)]


def _entry(task: Task, group: list[MatterOfClose], summaries: Mapping[str, str]) -> Adjustment | None:
    """None where the matters cancel out."""
    lines = [line for matter in group for line in matter.lines]
    if not task.effect(lines):
        return None
    memo = "\n".join(dict.fromkeys(summaries[matter.kind] for matter in group))
    evidence = list(dict.fromkeys(matter.evidence[0] for matter in group))
    return Adjustment(date=task.terms.period_end, memo=memo, evidence=evidence, lines=lines)


def _authored(task: Task, ledger: Ledger, filing: Filing) -> Authored:
    world = ledger.world
    entries = sum(len(matter.history) for matter in world.matters)
    return Authored(
        vouchers=sum(map(is_authored, ledger.journal)) - entries,
        period_end_entries=entries,
        parties=len(world.invented),
        accounts=len(task.types) - len(world.business.accounts),
        files=len(filing.files),
    )
