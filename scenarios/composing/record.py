"""The record of a full close: its matters, its reference solution, and what was authored."""

from harness.grading.matters import graded_together
from harness.schema.records import (
    FULL_CLOSE,
    Authored,
    Exposure,
    Fault,
    FinalStateCheck,
    MatterOfClose,
    Oracle,
    Record,
    Source,
)
from harness.schema.records import Matter as ToEscalate
from harness.schema.submission import Adjustment, Escalation, Line, Submission
from harness.schema.task import Task, balances_digest, combine
from scenarios.composing.filing import Filing
from scenarios.composing.ledger import Ledger, period_end_entries
from scenarios.kinds import KINDS
from scenarios.matters.bookkeeping import is_authored
from scenarios.matters.kind import Matter


def record_of(task: Task, ledger: Ledger, filing: Filing) -> Record:
    world, terms, spine = ledger.world, task.terms, ledger.world.business.spine
    matters = [_described(number, matter, ledger, filing) for number, matter in enumerate(world.matters, 1)]
    entries = [entry for group in graded_together(task, matters) if (entry := _entry(task, group))]
    effect = task.effect(line for entry in entries for line in entry.lines)
    escalated = [matter for matter in matters if matter.escalate]
    reference = Submission(
        instance_id=terms.instance_id,
        findings=[],
        tie_out_cents=task.figure(effect),
        adjustments=entries,
        escalations=[Escalation(record=each.evidence[0], reason=KINDS[each.kind].summary) for each in escalated],
        decision="escalate" if any(m.at_stake >= terms.materiality_cents for m in world.matters) else "close",
    )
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
        ),
        fault=Fault(kind=FULL_CLOSE, affected_voucher=None),
        oracle=Oracle(
            measure=terms.measure,
            expected_cents=task.figure(effect),
            restores_source=False,
            reference_submission=reference,
            must_escalate=[ToEscalate(kind=matter.kind, records=matter.evidence) for matter in escalated],
            matters=matters,
            authored=_authored(task, ledger, filing),
        ),
        final_state_check=FinalStateCheck(balances_sha256=balances_digest(combine(task.closing_balances, effect))),
        exposure=Exposure(vouchers=spine.facts.vouchers, unique_vouchers=spine.facts.unique_vouchers),
    )


def _described(number: int, matter: Matter, ledger: Ledger, filing: Filing) -> MatterOfClose:
    paths, start = filing.sources(matter), ledger.world.business.start
    keys = [*matter.records, *(entry.key for entry in period_end_entries(matter, ledger.world))]
    banked = [line.account for line in ledger.bank_lines if line.date >= start and line.key in matter.records]
    statements = [filing.statements[account] for account in banked if account in filing.statements]
    return MatterOfClose(
        matter_id=f"M{number:05}",
        kind=matter.kind.name,
        period=ledger.world.business.spine.facts.period,
        on_real_vouchers=matter.on_real_vouchers,
        evidence=list(dict.fromkeys([*paths, *(ledger.ids[key] for key in keys if key in ledger.ids), *statements])),
        parties=[party.token for party in matter.parties],
        lines=[Line(account=a, party=p, amount_cents=cents) for a, p, cents in (line.row for line in matter.entry)],
        look_alike=matter.is_look_alike,
        escalate=matter.at_stake > 0,
        ways=sorted({way for path in paths for way in filing.files[path].ways}),
    )


def _entry(task: Task, group: list[MatterOfClose]) -> Adjustment | None:
    """None where the matters cancel out."""
    lines = [line for matter in group for line in matter.lines]
    if not task.effect(lines):
        return None
    memo = "\n".join(dict.fromkeys(KINDS[matter.kind].summary for matter in group))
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
