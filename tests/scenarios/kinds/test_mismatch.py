from scenarios.kinds.mismatch import short_delivery
from tests.scenarios.businesses import balances, manual, on, voucher


def test_goods_that_come_after_the_month_end_are_still_short():
    deliveries = short_delivery.Delivery(on("2025-03-10"), 7), short_delivery.Delivery(on("2025-04-02"), 3)
    facts = short_delivery.Facts(voucher("2025-03-10", goods=10_400, payables=-10_400), 10, 1_000, deliveries)
    lines = short_delivery.position(facts, manual(), on("2025-03-31"))
    assert balances(lines) == {"supplier_claims": 3_000, "goods": -3_000}
