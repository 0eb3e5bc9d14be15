"""One full close, asked for with its own dials and weights. It depends on no other task of its tranche."""

from pydantic import BaseModel

from faults.generate.plan import OperatorMonth
from harness.schema.dials import Dials


class Order(BaseModel):
    month: OperatorMonth
    variant: int
    dials: Dials
    weights: dict[str, float]
    instance_id: str  # This and the next are what its draft showed.
    matters: dict[str, int]  # By kind.
