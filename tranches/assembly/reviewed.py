"""What accountants made of a candidate's doubtful misses and its models' memos."""

from typing import Literal

from harness.schema.records import OtherAnswer, Record
from harness.schema.submission import Frozen

Reviewer = Literal["person", "model"]


class Counts(Frozen):
    fair: int = 0
    accepted: int = 0
    rejected: int = 0
    memos: int = 0
    memos_meeting: int = 0  # Every point of the rubric.

    @property
    def misses(self) -> int:
        return self.fair + self.accepted + self.rejected


class Reviewed(Frozen):
    queued: int = 0  # Doubtful misses.
    counts: dict[Reviewer, Counts] = {}
    dropped: list[str] = []  # The tasks that hold a kind which is held back.
    other_answers: dict[str, list[OtherAnswer]] = {}  # By task.

    def applied_to(self, record: Record) -> Record:
        accepted = {"other_answers": self.other_answers.get(record.instance_id, [])}
        return record.model_copy(update={"oracle": record.oracle.model_copy(update=accepted)})
