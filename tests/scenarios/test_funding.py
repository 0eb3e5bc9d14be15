from dataclasses import replace
from random import Random

import pytest

from scenarios.business.records import Line, move
from scenarios.matters.bookkeeping import Bookkeeper
from scenarios.matters.funding import fund
from scenarios.matters.world import World
from tests.scenarios.businesses import ACCOUNT, PARTY, business, manual, on


@pytest.mark.parametrize(
    ("opening", "paid", "funded"),
    [(100, 99, 0), (100, 160, 100), (-500, 0, 0), (-500, 30, 50)],  # In the business's units.
)
def test_capital_covers_only_the_overdraft_that_authored_payments_make(opening, paid, funded):
    bare = replace(business(), vouchers=())
    world = World.of(replace(bare, opening=(Line(ACCOUNT["bank"], None, opening * bare.unit),)), manual())
    books = Bookkeeper(world, Random(0))
    books.book(on("2025-11-03"), move(paid * bare.unit or -1, ACCOUNT["rent"], ACCOUNT["bank"], PARTY), "payment")
    books.commit()
    fund(world, Random(0))
    earlier = [voucher for voucher in world.vouchers.values() if voucher.date < bare.first_day]
    assert sum(voucher.cash for voucher in earlier) == funded * bare.unit
