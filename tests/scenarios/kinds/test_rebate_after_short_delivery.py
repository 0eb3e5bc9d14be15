from scenarios.kinds.consequences import rebate_after_short_delivery
from scenarios.kinds.dormant.supply import Rebate, Tier
from scenarios.kinds.mismatch import short_delivery
from tests.scenarios.businesses import balances, manual, on, voucher


def test_goods_that_never_came_keep_the_rebate_at_the_lower_tier():
    bills = voucher("2025-02-10", goods=60_000, payables=-60_000), voucher("2025-03-10", goods=52_000, payables=-52_000)
    shortage = short_delivery.Facts(bills[1], 10, 5_000, (short_delivery.Delivery(on("2025-03-10"), 7),))
    rebate = Rebate(on("2025-01-01"), on("2025-12-31"), (Tier(50_000, 3), Tier(100_000, 5)))
    facts = rebate_after_short_delivery.Facts(shortage, bills, rebate)
    lines = rebate_after_short_delivery.position(facts, manual(), on("2025-03-31"))
    assert balances(lines) == {"supplier_claims": 2_910, "goods": -2_910}  # 3% of 1,120 less 150.
