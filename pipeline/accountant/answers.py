"""What one attempt did about one matter. Entries name no matter, so it goes by their parties and their sources."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.calibration.results.trajectories import ModelTrajectory
from harness.grading.answer_checks import names_one
from harness.schema.records import MatterOfClose, Record
from harness.schema.submission import Adjustment, Line, is_path
from harness.schema.task import Task, less


@dataclass(frozen=True)
class Answer:
    """Two attempts agree where these are equal."""

    lines: tuple[Line, ...]  # The net effect.
    escalated: bool


@dataclass(frozen=True)
class Response:
    model: str  # With its mode.
    right: bool
    answer: Answer
    entries: list[Adjustment]  # Those that it was worked out from.
    is_mixed: bool  # Another matter of the same party is wrong too, so the answer may be partly that one's.


def expected(task: Task, group: Iterable[MatterOfClose], period: str) -> Answer:
    escalated = any(matter.escalate and matter.period == period for matter in group)
    return Answer(_netted(task, [line for matter in group for line in matter.lines_in(period)]), escalated)


def response(
    task: Task, record: Record, group: Sequence[MatterOfClose], period: str, made: ModelTrajectory
) -> Response:
    own, others = _parties(group), [matter for matter in record.oracle.matters if matter not in group]
    foreign, sources = _parties(others) - own, [source for matter in group for source in matter.evidence]
    files = [source for source in sources if is_path(source)]
    standing = (entry.adjustment for month in made.state.months for entry in month.entries if entry.stands)
    entries = [
        entry
        for entry in standing
        if f"{entry.date:%Y-%m}" == period and (_named(entry.lines) & own or names_one(files, entry.evidence))
    ]

    def its(lines: Sequence[Line]) -> list[Line]:
        shared = bool(_named(lines) & foreign)
        return [line for line in lines if (line.party not in foreign if line.party else not shared)]

    missed = {matter.matter_id for matter in made.result.matters if matter.status != "right"}
    neighbours = [matter for matter in others if _parties([matter]) & own]
    theirs = [line for each in neighbours if each.matter_id not in missed for line in its(each.lines_in(period))]
    escalated = [escalation.record for month in made.state.months for escalation in month.escalations]
    booked = [line for entry in entries for line in its(entry.lines)]
    return Response(
        model=f"{made.model}, {made.mode}",
        right=missed.isdisjoint(matter.matter_id for matter in group),
        answer=Answer(_netted(task, booked, theirs), names_one(sources, escalated)),
        entries=entries,
        is_mixed=any(matter.matter_id in missed for matter in neighbours),
    )


def _netted(task: Task, lines: Iterable[Line], without: Iterable[Line] = ()) -> tuple[Line, ...]:
    cells = sorted(less(task.effect(lines), task.effect(without)).items(), key=lambda c: (c[1] < 0, str(c[0])))
    return tuple(Line(account=account, party=party, amount_cents=cents) for (account, party), cents in cells)


def _named(lines: Iterable[Line]) -> set[str]:
    return {line.party for line in lines if line.party}


def _parties(matters: Iterable[MatterOfClose]) -> set[str]:
    return {party for matter in matters for party in (*matter.parties, *_named(matter.lines))}
