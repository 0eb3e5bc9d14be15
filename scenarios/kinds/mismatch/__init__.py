"""Two sources disagree."""

from typing import Any

from scenarios.kinds.mismatch import (
    overlapping_meter_readings,
    price_above_contract,
    receipt_on_wrong_customer,
    replacement_billed_twice,
    short_delivery,
    supplier_statement,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    short_delivery.KIND,
    replacement_billed_twice.KIND,
    overlapping_meter_readings.KIND,
    receipt_on_wrong_customer.KIND,
    supplier_statement.KIND,
    price_above_contract.KIND,
)
