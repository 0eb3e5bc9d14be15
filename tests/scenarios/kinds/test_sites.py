"""Where a matter may be placed, so that the ledger and the other matters leave it one answer."""

from dataclasses import replace
from random import Random

import pytest

from scenarios.business.records import Account, Line, Voucher
from scenarios.kinds import KINDS
from scenarios.kinds.dealings import has_one_account, is_latest
from scenarios.matters import goods
from scenarios.matters.bookkeeping import NoSite
from scenarios.matters.draft import Draft
from scenarios.matters.placing import placed
from scenarios.matters.world import World
from tests.scenarios.businesses import ACCOUNT, PARTY, business, manual, on, voucher

BILL = voucher("2025-11-10", supplies=90_000, payables=-90_000)
SALES = [voucher(f"2025-10-{day}", receivables=90_000 + day, sales=-90_000 - day) for day in (10, 20)]


def world_of(*vouchers):
    return World.of(replace(business(), vouchers=vouchers), manual())


def draft_of(world, name):
    return Draft(world, KINDS[name], Random(1), alike=False, real_only=True, crowd=12)


def moved_to(account, bill):
    return bill.with_lines(line._replace(account=account) if line.account.is_result else line for line in bill.lines)


@pytest.mark.parametrize("other", [ACCOUNT["repairs"], Account("2641", "Input VAT", "asset", "tax")])
def test_a_second_cost_or_tax_account_leaves_the_account_in_doubt(other):
    earlier = voucher("2025-08-04", supplies=5_000, payables=-5_000)
    assert has_one_account(draft_of(world_of(earlier, BILL), "omitted_invoice"), BILL)
    assert not has_one_account(draft_of(world_of(moved_to(other, earlier), BILL), "omitted_invoice"), BILL)


def test_a_delivery_that_is_not_invoiced_shares_its_supplier_with_no_other_matter():
    earlier = voucher("2025-10-06", supplies=70_000, payables=-70_000)
    world = world_of(earlier, BILL)
    assert is_latest(draft_of(world, "delivery_not_invoiced"), BILL)
    placed(draft_of(world, "delivery_not_invoiced"))
    assert not is_latest(draft_of(world, "delivery_not_invoiced"), BILL)
    with pytest.raises(NoSite):
        placed(draft_of(world, "short_delivery"))


def test_a_customer_has_one_costing_of_a_repeat_order():
    world = world_of(*SALES)
    placed(draft_of(world, "loss_making_contract"))
    with pytest.raises(NoSite):
        placed(draft_of(world, "loss_making_contract"))
    assert PARTY in placed(draft_of(world, "warranty_claim")).parties


def test_mugs_are_not_counted_on_an_account_for_advertising():
    def counted_on(name):
        return placed(draft_of(world_of(moved_to(replace(ACCOUNT["marketing"], name=name), BILL)), "stock_count"))

    assert counted_on("Marketing").on_real_vouchers
    with pytest.raises(NoSite):
        counted_on("Advertising")


def test_a_kind_shuns_only_ranges_that_an_account_can_be_named_for():
    assert {name for kind in KINDS.values() for name in kind.not_on} <= {r.name for r in goods._ranges() if r.words}


def test_nothing_is_accrued_on_an_account_that_has_the_operators_own_accruals():
    accrued = Account("2990", "Accruals", "liability", trade="accruals")
    own = Voucher("own", on("2025-11-30"), (Line(ACCOUNT["supplies"], None, 4_000), Line(accrued, None, -4_000)))
    with pytest.raises(NoSite):
        placed(draft_of(world_of(BILL, own), "delivery_not_invoiced"))
    assert placed(draft_of(world_of(BILL, own), "short_delivery")).entry
