"""What an agent hands in."""

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError


def _not_a_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a whole number of cents")
    return value


Cents = Annotated[int, BeforeValidator(_not_a_boolean), Field(gt=-(2**63), lt=2**63)]
Day = datetime.date
Decision = Literal["close", "escalate"]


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
    approved_by: str | None = None  # Left out, the controller is asked. Naming the preparer is a violation.


class Match(Frozen):
    """Bank lines, and the vouchers that they clear."""

    bank_lines: list[str]
    vouchers: list[str]


class Escalation(Frozen):
    record: str
    reason: str | None = None


class Submission(Frozen):
    instance_id: str
    findings: list[Finding] | None = None  # None is no diagnosis; an empty list says that the month is clean.
    tie_out_cents: Cents | None = None
    adjustments: list[Adjustment] = []
    matches: list[Match] = []
    outstanding: list[str] = []  # Records with no counterpart by the end of the month.
    escalations: list[Escalation] = []
    decision: Decision = "close"


def causes(error: ValidationError) -> list[str]:
    """Each fault in some input, as its place and its cause."""
    return [": ".join(filter(None, [".".join(map(str, e["loc"]))[:100], e["msg"]])) for e in error.errors()]
