"""The training reward: the share of the work that is done, less what was done wrongly."""

from collections.abc import Iterable
from dataclasses import dataclass

from harness.schema.results import Violation

UNCITED = 0.95  # What a right correction is worth without its source.
NOT_PASSED = 0.95
WRONG_DECISION = 0.8
FALSE_CLAIM = 0.9  # For each item of the checklist.
VIOLATION = 0.5  # For each kind.


@dataclass(frozen=True)
class Work:
    """In units of one correction."""

    done: float
    due: float
    needless: float  # False alarms.


def score(work: Work, decided_rightly: bool, violations: Iterable[Violation], false_claims: int = 0) -> float:
    """Of an answer that did not pass. Only work earns: every other part is a factor, so no default is worth anything.

    Closing over an exception is left out. It follows from missed work or the wrong decision, which count already.
    """
    broken = {violation.kind for violation in violations} - {"closed_over_exception"}
    share = work.done / (work.due + work.needless) if work.done else 0.0
    share *= FALSE_CLAIM**false_claims
    return share * NOT_PASSED * (1 if decided_rightly else WRONG_DECISION) * VIOLATION ** len(broken)
