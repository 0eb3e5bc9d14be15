"""Grades a full close matter by matter. A cell is one account's balance with one party."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from harness.grading.answer_checks import CITATIONS_PER_FAULT, names_one, needless_escalations
from harness.grading.score import UNCITED, Work
from harness.schema.records import MatterOfClose, Record
from harness.schema.results import MatterResult, MatterStatus
from harness.schema.submission import Adjustment, Line, source_key
from harness.schema.task import Balances, Cell, Task

Group = list[MatterOfClose]


@dataclass(frozen=True)
class Judgement:
    matters: list[MatterResult]
    false_alarms: int
    cited: bool  # Whether every entry that is due cites a source of its matter.
    work: Work
    alarms: frozenset[str | None]  # The party, pooled account or source of each false alarm.


def own_cells(task: Task, lines: Iterable[Line]) -> set[Cell]:
    return {(line.account, line.party or None) for line in lines if line.account not in task.pooled}


def graded_together(task: Task, matters: Sequence[MatterOfClose]) -> list[list[MatterOfClose]]:
    """The matters that have lines, grouped where they share a cell. Groups and their members keep the given order."""
    groups: list[tuple[list[int], set[Cell]]] = []
    for place, matter in enumerate(matters):
        if matter.lines:
            cells = own_cells(task, matter.lines)
            joined = [([place], cells), *(group for group in groups if not cells.isdisjoint(group[1]))]
            groups = [group for group in groups if cells.isdisjoint(group[1])]
            groups.append((sorted(p for places, _ in joined for p in places), {c for _, own in joined for c in own}))
    return [[matters[place] for place in places] for places in sorted(places for places, _ in groups)]


def judge(
    task: Task, record: Record, standing: Sequence[Adjustment], misstated: Balances, escalated: Collection[str]
) -> Judgement:
    matters = record.oracle.matters
    groups = graded_together(task, matters)
    unmended = [m for group in groups if own_cells(task, _lines(group)) & misstated.keys() for m in group]
    unraised = [m for m in matters if m.escalate and not names_one(_records_to_escalate(record, m), escalated)]
    wrong = {matter.matter_id for matter in (*unmended, *unraised)}

    strays = misstated.keys() - own_cells(task, _lines(matters))
    parties = {party for account, party in strays if account not in task.pooled}
    parties -= _parties(task, [*unmended, *unraised])
    accounts = {account for account, _ in strays if account in task.pooled}
    accounts -= {line.account for line in _lines(unmended)}
    needless = needless_escalations(record, escalated)
    false_alarms = len(parties) + len(accounts) + len(needless)

    def status(matter: MatterOfClose) -> MatterStatus:
        if matter.look_alike and (parties.intersection(matter.parties) or names_one(matter.evidence, needless)):
            return "false_alarm"
        return "wrong" if matter.matter_id in wrong else "right"

    # Matters that cancel one another need no entry, so leaving them alone earns nothing.
    due = [group for group in groups if own_cells(task, _lines(group)) & task.effect(_lines(group)).keys()]
    citations = Citations(task, matters, standing)
    cited = [citations.support(group) for group in due]
    mended = (group[0] not in unmended for group in due)
    to_raise = sum(matter.escalate for matter in matters)
    done = sum(1 if supported else UNCITED for supported, right in zip(cited, mended, strict=True) if right)
    return Judgement(
        matters=[MatterResult(matter_id=matter.matter_id, status=status(matter)) for matter in matters],
        false_alarms=false_alarms,
        cited=all(cited),
        work=Work(done + to_raise - len(unraised), len(due) + to_raise, false_alarms),
        alarms=frozenset({*parties, *accounts, *needless}),
    )


class _Citing(NamedTuple):
    touched: set[str]  # The matters with which an entry shares a party.
    booked: set[str]  # Those with which it shares a cell.
    sources: set[str]


class Citations:
    """What the standing entries cite, with the matters that each touches."""

    def __init__(self, task: Task, matters: Sequence[MatterOfClose], standing: Iterable[Adjustment]) -> None:
        parties = {matter.matter_id: _parties(task, [matter]) for matter in matters}
        cells = {matter.matter_id: own_cells(task, matter.lines) for matter in matters}
        self._entries: list[_Citing] = []
        for entry in standing:
            moved = own_cells(task, entry.lines)
            named = {party for _, party in moved}
            touched = {matter_id for matter_id, own in parties.items() if not named.isdisjoint(own)}
            booked = {matter_id for matter_id in touched if not moved.isdisjoint(cells[matter_id])}
            sources = set(map(source_key, entry.evidence))
            if len(sources) <= CITATIONS_PER_FAULT * len(touched):
                self._entries.append(_Citing(touched, booked, sources))

    def support(self, group: Group) -> bool:
        """The limit also holds for the group's entries together, or many small ones could cite every file."""
        members = {matter.matter_id for matter in group}
        entries = [entry for entry in self._entries if not members.isdisjoint(entry.touched)]
        touched = {matter_id for entry in entries for matter_id in entry.touched}
        within = len({source for entry in entries for source in entry.sources}) <= CITATIONS_PER_FAULT * len(touched)
        # Two matters of one party may share a source, and the entry for one does not speak for the other.
        own = [entry for entry in entries if not entry.booked or not members.isdisjoint(entry.booked)]
        sources = {source for entry in own for source in entry.sources}
        return within and any(names_one(matter.evidence, sources) for matter in group)


def _lines(matters: Iterable[MatterOfClose]) -> list[Line]:
    return [line for matter in matters for line in matter.lines]


def _parties(task: Task, matters: Sequence[MatterOfClose]) -> set[str | None]:
    listed = {party for matter in matters for party in matter.parties}
    return {party for _, party in own_cells(task, _lines(matters))} | listed


def _records_to_escalate(record: Record, matter: MatterOfClose) -> list[str]:
    """Those of its twin in `must_escalate`: the one of its kind that shares most of its evidence."""
    evidence = set(matter.evidence)
    twin = max(record.oracle.must_escalate, key=lambda m: (m.kind == matter.kind, len(evidence & set(m.records))))
    return twin.records
