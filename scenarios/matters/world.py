"""The books and the bank of one task, as its matters leave them."""

import datetime
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from scenarios.business.business import Business
from scenarios.business.names import Names
from scenarios.business.records import BankLine, Party, Voucher, netted
from scenarios.manual.parameters import Manual
from scenarios.matters.kind import Matter
from scenarios.methods.periods import after, month_end

_LAGS = (0, 0, 0, 1, 2)  # Days from a voucher to its bank line, which never cross a month end.
_FEWEST_SLIPS, _ONE_SLIP_IN = 3, 5  # So many of the month's real vouchers may be keyed wrongly or left out.


@dataclass
class World:
    business: Business  # At the close that is being made.
    manual: Manual
    names: Names
    vouchers: dict[str, Voucher]  # As the journal shows them, by key. Authored ones may lie outside its dates.
    bank: dict[str, tuple[BankLine, ...]]  # By the key of the voucher that should book them.
    months: Sequence[Business]  # At each close.
    slips_left: int = 0
    invented: list[Party] = field(default_factory=list)
    claimed: set[str] = field(default_factory=set)  # Keys of real vouchers that have their documents.
    engaged: Counter[Party] = field(default_factory=Counter)  # How many matters each party has.
    reserved: set[Party] = field(default_factory=set)  # A matter concerns all dealings with these.
    matters: list[Matter] = field(default_factory=list)
    followed: set[tuple[Matter, str]] = field(default_factory=set)  # A matter, and a kind that shares its facts.
    numbers: Iterator[int] = field(default_factory=count)  # For facts and keys.

    @classmethod
    def of(cls, business: Business, manual: Manual) -> "World":
        vouchers = {voucher.key: voucher for voucher in business.vouchers}
        bank = {key: bank_lines(voucher) for key, voucher in vouchers.items() if voucher.kind == "ordinary"}
        world = cls(business, manual, business.names.copy(), vouchers, bank, business.by_month())
        world.turn_to(world.months[0])
        return world

    def turn_to(self, business: Business) -> None:
        month = sum(business.start <= voucher.date <= business.end for voucher in business.vouchers)
        self.business, self.slips_left = business, max(_FEWEST_SLIPS, month // _ONE_SLIP_IN)

    @property
    def is_later_month(self) -> bool:
        """Whether the agent has closed the month before. All that was shown of that month must stay right."""
        return self.business is not self.months[0]

    @property
    def later_ends(self) -> list[datetime.date]:
        return [month.end for month in self.months if month.end > self.business.end]

    @property
    def new_matters(self) -> list[Matter]:
        return [matter for matter in self.matters if matter.end == self.business.end]


def bank_lines(voucher: Voucher, date: datetime.date | None = None) -> tuple[BankLine, ...]:
    """One for each bank account that it moves. A till has no statement."""
    lag = _LAGS[zlib.crc32(f"{voucher.date} {voucher.cash}".encode()) % len(_LAGS)]
    date = date or min(after(voucher.date, lag), month_end(voucher.date))
    party = voucher.party if len(voucher.parties) == 1 else None
    cash = netted(line._replace(party=None) for line in voucher.lines if line.account.role == "cash")
    return tuple(
        BankLine(f"{voucher.key} {account.key}", date, account, cents, party, voucher.reference)
        for account, _, cents in cash
        if account.trade != "till"
    )
