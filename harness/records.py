"""The records that a tranche delivers, the submission that an agent writes, and the result that it gets."""

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from harness.tables import Measure

FORMAT_VERSION = 1
CLEAN_MONTH = "none"


def _not_a_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a whole number of cents")
    return value


Cents = Annotated[int, BeforeValidator(_not_a_boolean), Field(gt=-(2**63), lt=2**63)]


class Frozen(BaseModel):
    """Unknown fields are ignored, since a later format may add some."""

    model_config = ConfigDict(frozen=True)


class Finding(Frozen):
    record: str
    kind: str | None = None


class Line(Frozen):
    account: str
    party: str | None = None
    amount_cents: Cents


class Adjustment(Frozen):
    date: datetime.date
    memo: str | None = None
    evidence: list[str] = []
    lines: list[Line]


class Submission(Frozen):
    instance_id: str
    findings: list[Finding] | None = None  # None is no diagnosis; an empty list says that the month is clean.
    tie_out_cents: Cents | None = None
    adjustments: list[Adjustment] = []
    decision: Literal["close", "escalate"] = "close"


class Evidence(Frozen):
    """Whether each table is the operator's own or was derived from the clean books."""

    bank_lines: Literal["derived", "supplied"] = "derived"
    documents: Literal["derived", "supplied"] = "derived"
    coding_rules: Literal["derived", "supplied"] = "derived"


class Source(Frozen):
    operator: str
    period: str
    synthetic: bool
    evidence: Evidence = Evidence()


class Deidentification(Frozen):
    identities: Literal["stable tokens"] = "stable tokens"
    business: Literal["opaque token"] = "opaque token"
    amounts_dates_structure: Literal["preserved"] = "preserved"
    leak_audit: Literal["pending", "passed"] = "pending"


class DifficultyGate(Frozen):
    frontier_models_tested: int = 0
    pass_rate: float | None = None


class PublicRecord(Frozen):
    """What may be shown beside a task: no fault and no oracle."""

    instance_id: str
    split: Literal["train", "eval"]
    level: int
    family: Literal["period_close"] = "period_close"
    source: Source
    scores: list[Literal["reconciliation", "diagnosis"]] = ["reconciliation", "diagnosis"]
    deidentification: Deidentification = Deidentification()
    difficulty_gate: DifficultyGate = DifficultyGate()


class Fault(Frozen):
    kind: str
    affected_voucher: str | None  # For an omission, the unmatched bank line or document.
    also_accepted: list[str] = []  # Records that the task gives no way to tell from the affected one.
    evidence: list[str] = []  # Citing any one of these supports the correction.

    @property
    def records(self) -> frozenset[str]:
        return frozenset(filter(None, [self.affected_voucher, *self.also_accepted]))


class Oracle(Frozen):
    measure: Measure
    expected_cents: int
    tolerance: int = 0
    restores_source: bool
    reference_submission: Submission


class FinalStateCheck(Frozen):
    deterministic: bool = True
    evaluated_at_end_of_episode: bool = True
    balances_sha256: str  # Of the right period-end balances, taken from the books before injection.


class Exposure(Frozen):
    """How many of the source month's vouchers are unique on date and amount. The counts would hint at the fault."""

    vouchers: int
    unique_vouchers: int


class Record(PublicRecord):
    fault: Fault
    other_faults: list[Fault] = []
    oracle: Oracle
    final_state_check: FinalStateCheck
    exposure: Exposure

    @property
    def faults(self) -> list[Fault]:
        return [fault for fault in (self.fault, *self.other_faults) if fault.kind != CLEAN_MONTH]

    def public(self) -> PublicRecord:
        return PublicRecord(**{field: getattr(self, field) for field in PublicRecord.model_fields})


class Check(Frozen):
    name: str
    status: Literal["passed", "failed", "skipped"]


class Violation(Frozen):
    kind: Literal["unbalanced", "unauthorised", "locked_period", "closed_over_exception"]
    detail: str


class Result(Frozen):
    instance_id: str | None
    reconciliation: int | None = 0
    diagnosis: int | None = 0
    passed: bool | None = False
    progress: float | None = 0.0
    checks: list[Check] = []
    violations: list[Violation] = []
    kinds_named: bool | None = None  # Whether the findings also give the right kinds. Reported, never scored.
    invalid: str | None = None  # Why the answer could not be graded, and so scored 0.
    error: str | None = None  # A failure of the harness. The scores are then null.
    sandbox: Literal["bubblewrap", "none"] | None = None

    @classmethod
    def failure(cls, instance_id: str | None, error: str) -> "Result":
        return cls(
            instance_id=instance_id, reconciliation=None, diagnosis=None, passed=None, progress=None, error=error
        )
