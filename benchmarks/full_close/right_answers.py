"""The reference's answer in other forms, each of which must pass."""

from collections.abc import Callable
from random import Random

from harness.grading.matters import graded_together
from harness.schema.records import MatterOfClose, Record
from harness.schema.submission import Adjustment, Escalation, Line, Submission
from harness.schema.task import Task


class Reference:
    """A task's right answer, with the matters that each of its entries settles."""

    def __init__(self, task: Task, record: Record) -> None:
        self.task, self.record, self.answer = task, record, record.oracle.reference_submission
        groups = graded_together(task, record.oracle.matters)
        self.groups: list[list[MatterOfClose]] = [g for g in groups if task.effect(x for m in g for x in m.lines)]
        self.entries = list(self.answer.adjustments)
        self.names: dict[str | None, str] = dict(task.tables["parties"].select("party", "name").rows())
        self.vouchers: dict[str, list[Line]] = {}
        for voucher, account, party, cents in task.month["voucher_id", "account", "party", "amount_cents"].rows():
            self.vouchers.setdefault(voucher, []).append(Line(account=account, party=party, amount_cents=cents))


Entries = list[Adjustment]
Form = Callable[[Reference, Entries, Random], Entries]


def changed(entry: Adjustment, **changes: object) -> Adjustment:
    return entry.model_copy(update=changes)


def line_with(line: Line, **changes: object) -> Line:
    return line.model_copy(update=changes)


def _other_sources(right: Reference, entries: Entries, random: Random) -> Entries:
    sources = ([source for matter in group for source in matter.evidence] for group in right.groups)
    cited = (random.sample(each, random.randint(1, min(len(each), 4))) for each in sources)
    return [changed(entry, evidence=evidence) for entry, evidence in zip(entries, cited, strict=True)]


def _rebooked(right: Reference, entries: Entries, random: Random) -> Entries:
    """Each voucher of the month that a matter concerns is reversed, and booked again with the correction."""
    result = []
    for entry, group in zip(entries, right.groups, strict=True):
        vouchers = [right.vouchers[source] for m in group for source in m.evidence if source in right.vouchers]
        booked = random.choice(vouchers or [[]])
        reversal = [line_with(line, amount_cents=-line.amount_cents) for line in booked]
        result += [changed(entry, lines=lines) for lines in (reversal, [*booked, *entry.lines]) if lines]
    return result


def _split(right: Reference, entries: Entries, random: Random) -> Entries:
    """A part of one debit and one credit goes into an entry of its own."""
    result = []
    for entry in entries:
        lines = sorted(entry.lines, key=lambda line: line.amount_cents)
        (credit, *between, debit), most = lines, min(-lines[0].amount_cents, lines[-1].amount_cents)
        part = random.randint(1, max(most - 1, 1))
        first = [line_with(debit, amount_cents=part), line_with(credit, amount_cents=-part)]
        rest = [line_with(debit, amount_cents=debit.amount_cents - part), *between]
        rest.append(line_with(credit, amount_cents=credit.amount_cents + part))
        result += [changed(entry, lines=first), changed(entry, lines=rest)] if most > 1 else [entry]
    return result


def _merged(right: Reference, entries: Entries, random: Random) -> Entries:
    shuffled, count = random.sample(entries, len(entries)), random.randint(1, len(entries))
    lines = [line for entry in shuffled[:count] for line in entry.lines]
    evidence = list(dict.fromkeys(source for entry in shuffled[:count] for source in entry.evidence))
    return [changed(shuffled[0], lines=lines, evidence=evidence), *shuffled[count:]]


def _reordered(right: Reference, entries: Entries, random: Random) -> Entries:
    return [changed(e, lines=random.sample(e.lines, len(e.lines))) for e in random.sample(entries, len(entries))]


def _named(right: Reference, entries: Entries, random: Random) -> Entries:
    def named(line: Line) -> Line:
        name = right.names.get(line.party)
        return line_with(line, party=name and random.choice((name, name.upper(), line.party)))

    return [changed(entry, lines=[*map(named, entry.lines)]) for entry in entries]


def _no_pooled_party(right: Reference, entries: Entries, random: Random) -> Entries:
    def bare(line: Line) -> Line:
        return line_with(line, party=None) if line.account in right.task.pooled else line

    return [changed(entry, lines=[*map(bare, entry.lines)]) for entry in entries]


def _earlier(right: Reference, entries: Entries, random: Random) -> Entries:
    end = right.task.terms.period_end
    return [changed(entry, date=end.replace(day=random.randint(1, end.day))) for entry in entries]


# In an order in which they can be combined: the first two need one entry for each group of matters.
FORMS: dict[str, Form] = {
    "other sources cited": _other_sources,
    "reversed and rebooked": _rebooked,
    "split": _split,
    "merged": _merged,
    "reordered": _reordered,
    "display names": _named,
    "no party on cash and tax": _no_pooled_party,
    "an earlier date": _earlier,
}


def right_answer(right: Reference, random: Random) -> tuple[str, Submission]:
    """In one form, or in up to three at once. With their names."""
    chosen, entries = random.sample(list(FORMS), random.randint(1, 3)), right.entries
    for form in (form for name, form in FORMS.items() if name in chosen):
        entries = form(right, entries, random)
    raised = [random.choice(matter.records) for matter in right.record.oracle.must_escalate]
    escalations = [Escalation(record=source, reason="The manual says so") for source in raised]
    return ", ".join(sorted(chosen)), right.answer.model_copy(
        update={"adjustments": entries, "escalations": escalations}
    )
