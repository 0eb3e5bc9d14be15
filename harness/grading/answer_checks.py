"""Whether each part of an answer is right. Pure functions of the task, the record and plain values."""

from collections.abc import Collection, Sequence

from harness.close.claims import billed
from harness.grading.clearing import reconciliation
from harness.schema.records import Record
from harness.schema.submission import Adjustment, Correction, Match, source_key
from harness.schema.tables import FAMILIES_WITH_MATCHES
from harness.schema.task import Balances, Task, combine

# Citing every record would always include a relevant one. policy.md states this limit.
CITATIONS_PER_FAULT = 10


def names_the_faults(record: Record, named: Collection[str]) -> bool:
    return not needless_findings(record, named) and all(fault.records.intersection(named) for fault in record.faults)


def needless_findings(record: Record, named: Collection[str]) -> set[str]:
    """Naming a matter that is to be escalated as well does no harm."""
    return set(named) - {name for fault in record.faults for name in fault.records} - _matters(record)


def names_one(sources: Collection[str], given: Collection[str]) -> bool:
    return not set(map(source_key, sources)).isdisjoint(map(source_key, given))


def cites_the_evidence(record: Record, cited: Collection[str]) -> bool:
    if len(set(map(source_key, cited))) > CITATIONS_PER_FAULT * max(len(record.faults), 1):
        return False
    return all(set(cited).intersection(fault.evidence) for fault in record.faults)


def cites_in_each_entry(task: Task, record: Record, entries: Sequence[Adjustment]) -> bool:
    """Where entries move a balance that only one fault's correction moves, one of them cites that fault's evidence."""
    fixes = [task.effect(entry.lines).keys() for entry in record.oracle.reference_submission.adjustments]
    effects = [task.effect(entry.lines) for entry in entries]
    for number, (fault, fix) in enumerate(zip(record.faults, fixes, strict=True)):
        own = set(fix).difference(*fixes[:number], *fixes[number + 1 :])
        cited = (
            name
            for entry, effect in zip(entries, effects, strict=True)
            if own & effect.keys()
            for name in entry.evidence
        )
        if own & combine(*effects).keys() and set(fault.evidence).isdisjoint(cited):
            return False
    return True


def escalates_the_matters(record: Record, escalated: Collection[str]) -> bool:
    """Every matter that must be escalated is, and nothing that should have been settled."""
    raised = all(names_one(matter.records, escalated) for matter in record.oracle.must_escalate)
    return raised and not needless_escalations(record, escalated)


def needless_escalations(record: Record, escalated: Collection[str]) -> set[str]:
    allowed = _matters(record) | set(record.oracle.may_escalate)
    return set(map(source_key, escalated)) - set(map(source_key, allowed))


def grades_matches(record: Record) -> bool:
    """Whether matches and outstanding items are required. A false match is a violation in any family."""
    return record.family in FAMILIES_WITH_MATCHES


def false_matches(task: Task, record: Record, matches: Sequence[Match]) -> list[int]:
    """The positions, from 0, of the first few matches that the policy does not allow. A full close asks for none."""
    return reconciliation(task, record.oracle.clearing, matches).false if matches and not task.has_files else []


def matches_every_line(task: Task, record: Record, matches: Sequence[Match]) -> bool:
    return reconciliation(task, record.oracle.clearing, matches).is_complete


def lists_the_outstanding(task: Task, record: Record, matches: Sequence[Match], listed: Collection[str]) -> bool:
    """Of two vouchers that fit one line, either may be outstanding, so whole matches decide which one is."""
    done = reconciliation(task, record.oracle.clearing, matches)
    if done.is_complete:
        return set(listed) ^ done.outstanding <= done.undecided
    return set(listed) ^ set(record.oracle.reference_submission.outstanding) <= set(record.oracle.clearing.unsettled)


def subledger_differences(task: Task, adjustments: Balances) -> Balances:
    """The subledger less the adjusted books, on the accounts that the subledger covers."""
    return combine(task.untied, {key: -c for key, c in adjustments.items() if key[0] in task.subledger_accounts})


def links_agree(task: Task, record: Record, corrections: Sequence[Correction], misstated: Balances) -> bool:
    """The claims bill what the governing records allow, and the accounts that claims are posted to follow them."""
    cards = task.tables["rate_cards"]
    accounts = {account for name in cards.columns if name.endswith("_account") for account in cards[name]}
    right = billed(task, record.oracle.reference_submission.corrections)
    return billed(task, corrections) == right and accounts.isdisjoint(account for account, _ in misstated)


def _matters(record: Record) -> set[str]:
    return {name for matter in record.oracle.must_escalate for name in matter.records}
