"""Grades right answers and near misses, and says where the grader's verdict is not the one that is due."""

from collections.abc import Iterator, Mapping
from random import Random

from benchmarks.full_close.closes import Close
from benchmarks.full_close.near_misses import near_misses
from benchmarks.full_close.right_answers import Reference, right_answer
from harness.grading.grader import grade
from harness.schema.results import Result
from harness.schema.submission import Submission
from harness.schema.task import Task

_RIGHT_IN_A_ROUND = 12  # About as many as there are near misses.


def files_of(close: Close) -> dict[str, bool]:
    """Each document's path, and whether some matter rests on it."""
    decisive = {source for matter in close.record.oracle.matters for source in matter.evidence}
    paths = sorted(path.relative_to(close.folder).as_posix() for path in close.folder.glob("files/*/*"))
    return {path: path in decisive for path in paths}


def verdicts(close: Close) -> Iterator[str | None]:
    """Without end, one for each answer: how it was misjudged, or None."""
    task, record = Task.read(close.folder), close.record
    right, random = Reference(task, record), Random(record.instance_id)
    routine = [path for path, is_decisive in files_of(close).items() if not is_decisive]

    def graded(answer: Submission) -> Result:
        return grade(task, record, Submission.model_validate_json(answer.model_dump_json()))

    nothing = graded(Submission(instance_id=record.instance_id, decision="escalate"))
    yield "no work: score" if nothing.score or nothing.passed else None
    while True:
        for _ in range(_RIGHT_IN_A_ROUND):
            name, answer = right_answer(right, random)
            result = graded(answer)
            yield _fault(name, passed=bool(result.passed), score=result.score == 1, statuses=_has_statuses(result, {}))
        scores: dict[str | None, float] = {None: 1}
        for miss in near_misses(right, routine, random):
            result = graded(miss.answer)
            scores[miss.name] = score = result.score or 0
            is_between, statuses = 0 < score < scores[miss.worse_than], _has_statuses(result, miss.statuses)
            yield _fault(miss.name, passed=not result.passed, score=is_between, statuses=statuses)


def _has_statuses(result: Result, expected: Mapping[str, str]) -> bool:
    return {matter.matter_id: matter.status for matter in result.matters if matter.status != "right"} == expected


def _fault(name: str, **as_due: bool) -> str | None:
    return None if all(as_due.values()) else f"{name}: {', '.join(part for part, held in as_due.items() if not held)}"
