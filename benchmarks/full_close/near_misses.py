"""Answers that are wrong in one way, each with the status that it must give to the matters that it touches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from benchmarks.full_close.right_answers import Entries, Reference, changed, line_with
from harness.schema.records import MatterOfClose
from harness.schema.submission import Escalation, Line, Submission


@dataclass(frozen=True)
class Miss:
    name: str
    answer: Submission
    statuses: Mapping[str, str] = field(default_factory=dict)  # By matter id. Any other matter must be right.
    worse_than: str | None = None  # The name of an earlier miss that must score more.


def near_misses(right: Reference, routine_files: Sequence[str], random: Random) -> Iterator[Miss]:
    yield from _in_one_entry(right, routine_files, random)
    yield from _on_a_look_alike(right, random)
    answer, routine = right.answer, Escalation(record=random.choice(routine_files))
    yield Miss("the figure a cent off", _with(answer, tie_out_cents=(answer.tie_out_cents or 0) + 1))
    yield Miss("the wrong decision", _with(answer, decision="close" if answer.decision == "escalate" else "escalate"))
    yield Miss("a needless escalation", _with(answer, escalations=[*answer.escalations, routine]))
    if escalated := [matter for matter in right.record.oracle.matters if matter.escalate]:
        yield Miss("nothing escalated", _with(answer, escalations=[]), _all("wrong", escalated))


def _in_one_entry(right: Reference, routine_files: Sequence[str], random: Random) -> Iterator[Miss]:
    task, matters = right.task, right.record.oracle.matters
    at, second = random.sample(range(len(right.entries)), 2)
    entry, wrong = right.entries[at], _all("wrong", right.groups[at])
    others = [each for each in right.entries if each is not entry]

    def with_lines(*lines: Line) -> Submission:
        return _booking(right, [*others, changed(entry, lines=list(lines))])

    own = random.choice([line for line in entry.lines if line.account not in task.pooled])
    rest = [line for line in entry.lines if line is not own]
    opposite = next(line for line in rest if (line.account, line.party) != (own.account, own.party))
    cent = line_with(own, amount_cents=1), line_with(opposite, amount_cents=-1)
    yield Miss("a cent off", with_lines(*entry.lines, *cent), wrong)
    bystander = random.choice(sorted({*map(str, right.names)} - {party for m in matters for party in m.parties}))
    yield Miss("the wrong party", with_lines(*rest, line_with(own, party=bystander)), wrong)
    account = random.choice(_free_accounts(right, own.party))
    yield Miss("the wrong account", with_lines(*rest, line_with(own, account=account)), wrong)
    yield Miss("an entry twice", with_lines(*entry.lines, *entry.lines), wrong)
    uncited = _booking(right, [*others, changed(entry, evidence=[random.choice(routine_files)])])
    yield Miss("a wrong citation", uncited)
    yield Miss("a matter left out", _booking(right, others), wrong, worse_than="a wrong citation")
    fewer = _booking(right, [each for each in others if each is not right.entries[second]])
    yield Miss("two left out", fewer, wrong | _all("wrong", right.groups[second]), worse_than="a matter left out")
    stray = changed(entry, lines=_stray_lines(right, bystander, random))
    yield Miss("one left out, one needless", _booking(right, [*others, stray]), wrong, worse_than="a matter left out")


def _on_a_look_alike(right: Reference, random: Random) -> Iterator[Miss]:
    oracle, answer = right.record.oracle, right.answer
    if not (alikes := [matter for matter in oracle.matters if matter.look_alike and matter.parties]):
        return
    alike = random.choice(alikes)
    party, source = random.choice(alike.parties), random.choice(alike.evidence)
    entry = changed(right.entries[0], lines=_stray_lines(right, party, random), evidence=[source])
    alarmed = _all("false_alarm", [matter for matter in alikes if party in matter.parties])
    yield Miss("an entry on a look-alike", _booking(right, [*right.entries, entry]), alarmed)
    if all(source not in matter.records for matter in oracle.must_escalate):
        alarmed = _all("false_alarm", [m for m in oracle.matters if m.look_alike and source in m.evidence])
        escalations = [*answer.escalations, Escalation(record=source)]
        yield Miss("a look-alike escalated", _with(answer, escalations=escalations), alarmed)


def _stray_lines(right: Reference, party: str, random: Random) -> list[Line]:
    (debit, credit), cents = random.sample(_free_accounts(right, party), 2), random.randint(1, 99_999)
    return [
        Line(account=debit, party=party, amount_cents=cents),
        Line(account=credit, party=party, amount_cents=-cents),
    ]


def _free_accounts(right: Reference, party: str | None) -> list[str]:
    """Those that are kept by party, and on which no matter has a line with this one."""
    used = {line.account for matter in right.record.oracle.matters for line in matter.lines if line.party == party}
    return sorted(right.task.by_party - used)


def _booking(right: Reference, entries: Entries) -> Submission:
    """The figure follows from the entries, as it would in a real answer."""
    figure = right.task.figure(right.task.effect(line for entry in entries for line in entry.lines))
    return _with(right.answer, adjustments=entries, tie_out_cents=figure)


def _with(answer: Submission, **changes: object) -> Submission:
    return answer.model_copy(update=changes)


def _all(status: str, matters: Sequence[MatterOfClose]) -> dict[str, str]:
    return {matter.matter_id: status for matter in matters}
