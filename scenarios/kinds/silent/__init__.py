"""Invoice, ledger and bank agree, and the content calls for another treatment."""

from typing import Any

from scenarios.kinds.silent import (
    capital_item,
    conditional_grant,
    customer_advance,
    deposit_expensed,
    foreign_total_at_face,
    future_event,
    goods_in_transit,
    goods_on_approval,
    other_entitys_cost,
    private_expense,
    unused_retainer,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    capital_item.KIND,
    conditional_grant.KIND,
    customer_advance.KIND,
    deposit_expensed.KIND,
    foreign_total_at_face.KIND,
    future_event.KIND,
    goods_in_transit.KIND,
    goods_on_approval.KIND,
    other_entitys_cost.KIND,
    private_expense.KIND,
    unused_retainer.KIND,
)
