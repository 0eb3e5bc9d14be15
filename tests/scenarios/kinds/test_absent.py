from dataclasses import replace
from decimal import Decimal

from scenarios.kinds.absent import (
    delivery_not_invoiced,
    late_invoice,
    missing_regular_bill,
    unclaimed_expenses,
    work_not_invoiced,
)
from tests.scenarios.businesses import PARTY, balances, manual, on, voucher

MARCH = on("2025-03-31")


def test_each_month_without_a_bill_costs_the_fee_then_in_force_until_the_contract_ends():
    rise = missing_regular_bill.Rise(on("2025-03-01"), 22_000)
    facts = missing_regular_bill.Facts((voucher("2025-01-08", rent=20_000, bank=-20_000),), 20_000, rise, None)
    ended = replace(facts, last_day=on("2025-02-28"))
    assert balances(missing_regular_bill.position(facts, manual(), MARCH)) == {"rent": 42_000, "accrued": -42_000}
    assert balances(missing_regular_bill.position(ended, manual(), MARCH)) == {"rent": 20_000, "accrued": -20_000}


def test_only_what_was_delivered_is_accrued_less_the_discount():
    articles = delivery_not_invoiced.Article(450, 12, 12), delivery_not_invoiced.Article(1_310, 20, 7)
    facts = delivery_not_invoiced.Facts(voucher("2025-01-08", goods=900, bank=-900), articles, 5, on("2025-03-28"))
    lines = delivery_not_invoiced.position(facts, manual(), MARCH)
    assert balances(lines) == {"goods": 13_842, "accrued": -13_842}  # 95% of 145.70.


def test_a_late_invoice_is_accrued_for_the_jobs_up_to_the_month_end():
    jobs = ("2025-03-20", 30_000), ("2025-03-31", 12_500), ("2025-04-01", 7_500)
    bill = voucher("2025-04-03", repairs=50_000, payables=-50_000)
    facts = late_invoice.Facts(bill, None, tuple(late_invoice.Job(on(date), cents) for date, cents in jobs))
    assert balances(late_invoice.position(facts, manual(), MARCH)) == {"repairs": 42_500, "accrued": -42_500}
    assert late_invoice.position(facts, manual(), on("2025-04-30")) == []


def test_unbilled_hours_are_valued_by_their_activity():
    rows = [("03-10", "scoping", "2"), ("03-18", "travel", "1.5"), ("03-18", "work", "6.25"), ("04-02", "work", "4")]
    times = tuple(work_not_invoiced.Time(on(f"2025-{day}"), activity, Decimal(hours)) for day, activity, hours in rows)
    facts = work_not_invoiced.Facts(voucher("2025-02-03", receivables=900, sales=-900), 9_000, 50, times)
    assert balances(work_not_invoiced.position(facts, manual(), MARCH)) == {"accrued_income": 63_000, "sales": -63_000}


def test_mileage_leaves_out_commuting_and_what_was_paid():
    journey = unclaimed_expenses.Journey
    journeys = journey(on("2025-03-04"), "visit", 120, 650), journey(on("2025-03-06"), "commute", 30, None)
    facts = unclaimed_expenses.Facts(PARTY, 45, journeys, voucher("2025-03-20", travel=2_000, bank=-2_000))
    assert balances(unclaimed_expenses.position(facts, manual(), MARCH)) == {"travel": 4_050, "accrued": -4_050}
