"""A kind that makes an unfair matter is caught, and leaves no trace in the books."""

from dataclasses import replace
from random import Random

import pytest

from scenarios.business.records import move
from scenarios.kinds.over_time.prepaid_service import KIND
from scenarios.matters.draft import Draft
from scenarios.matters.placing import Unfair, placed
from scenarios.matters.world import World
from tests.scenarios.businesses import business, manual


def booked_to(account):
    return lambda facts, manual, on: move(9_000 * on.month, account, facts.bill.account, facts.bill.party)


@pytest.mark.parametrize(
    ("changes", "alike", "flaw"),
    [
        ({"papers": lambda facts, pen: [pen.invoice(facts.bill)]}, False, "no document shows facts.first_day"),
        ({"position": booked_to(business().by_purpose["loans"])}, False, "nothing tells which account"),
        ({"position": booked_to(business().by_purpose["loans"])}, True, "look-alike needs an entry"),
    ],
)
def test_an_unfair_matter_is_refused(changes, alike, flaw):
    world = World.of(business(), replace(manual(prepay_from=20_000), accounts=business().by_purpose))
    before = dict(world.vouchers)
    with pytest.raises(Unfair, match=flaw):
        placed(Draft(world, replace(KIND, **changes), Random(1), alike=alike))
    assert (world.vouchers, world.matters, world.claimed) == (before, [], set())
