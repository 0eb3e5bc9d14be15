from scenarios.kinds.over_time import prepaid_service
from tests.scenarios.businesses import balances, manual, on, voucher


def test_a_prepaid_year_is_released_by_days_or_by_months():
    bill = voucher("2025-01-10", software=120_000, payables=-120_000)
    facts = prepaid_service.Facts(bill, on("2025-01-15"), on("2026-01-14"))
    by_days = prepaid_service.position(facts, manual(spreading="days", prepay_from=100), on("2025-03-31"))
    by_months = prepaid_service.position(facts, manual(spreading="months", prepay_from=100), on("2025-03-31"))
    assert balances(by_days) == {"prepaid": 95_014, "software": -95_014}  # 289 of 365 days are left.
    assert balances(by_months) == {"prepaid": 90_000, "software": -90_000}
    assert prepaid_service.position(facts, manual(prepay_from=120_001), on("2025-03-31")) == []
