"""The records that a tranche delivers."""

from typing import Literal

from harness.submission import Frozen, Submission
from harness.tables import Measure

FORMAT_VERSION = 1
CLEAN_MONTH = "none"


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
