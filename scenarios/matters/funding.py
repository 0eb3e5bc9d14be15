"""Keeps authored payments from overdrawing the bank, by capital that was paid in before the journal begins."""

import datetime
from collections.abc import Sequence
from random import Random

from scenarios.business.records import Account, Line
from scenarios.matters.bookkeeping import AUTHORED, Bookkeeper
from scenarios.matters.world import World
from scenarios.methods.periods import after

Moves = Sequence[tuple[datetime.date, int]]
_ROUND_TO = 50  # In the business's units.


def fund(world: World, random: Random) -> None:
    """Call it when all is booked. An overdraft that is the operator's own stays."""
    books, step = Bookkeeper(world, random), _ROUND_TO * world.business.unit
    for account in sorted({line.account for lines in world.bank.values() for line in lines}):
        if lack := _lack(world, account):
            cents = (lack // step + 1) * step
            lines = Line(account, None, cents), Line(world.manual.accounts["capital"], None, -cents)
            books.book(after(books.first_day, -10), lines, "receipt")
    books.commit()


def _lack(world: World, account: Account) -> int:
    """The most by which authored bank lines take the account below nothing, or further below it."""
    business = world.business
    banked = [line for lines in world.bank.values() for line in lines if line.account == account]
    authored = [(line.date, line.cents) for line in banked if line.key.startswith(AUTHORED)]
    every = [(line.date, line.cents) for line in banked]
    every += [(datetime.date.min, line.cents) for line in business.opening if line.account == account]
    every += [(voucher.date, voucher.on(account)) for voucher in business.vouchers if voucher.kind != "ordinary"]
    days = {business.first_day, *(date for date, _ in every if business.first_day <= date <= business.today)}
    return max(0, *(-max(_lowest(authored, day), _lowest(every, day)) for day in days))


def _lowest(moves: Moves, day: datetime.date) -> int:
    """The balance on a day, if its payments come before its receipts."""
    return sum(cents for date, cents in moves if date < day or (date == day and cents < 0))
