"""The two sides of a reconciliation: the evidence that each voucher expects, and the pieces that must answer it."""

import datetime
from typing import NamedTuple


class OnAccount(NamedTuple):
    account: str
    kind: str | None  # charge, interest or return; None for any other bank line.


class OnDocument(NamedTuple):
    party: str | None
    through: str | None
    tax: int
    capital: bool


class OnSchedule(NamedTuple):
    account: str
    balance_account: str
    scheduled: bool = True  # Keeps it from equalling a place at the bank.


Place = OnAccount | OnDocument | OnSchedule


class Expectation(NamedTuple):
    owner: str  # A voucher, or an item outstanding from last month.
    place: Place
    date: datetime.date
    party: str | None
    reference: str | None
    cents: int


class Piece(NamedTuple):
    records: tuple[str, ...]  # A bank line, a schedule, or a document with its parts.
    place: Place
    first: datetime.date  # The dates that its expectations may have.
    last: datetime.date
    party: str | None
    reference: str | None
    cents: int
    items: int = 1
    row: int = 0  # Of a remittance.
    support: tuple[str, ...] = ()  # Other records that its amount was worked out from.

    def admits(self, claim: Expectation) -> bool:
        """Whether the expectation could be one of its items, the total aside."""
        return (
            self.first <= claim.date <= self.last
            and self.place == claim.place
            and (self.party is None or self.party == claim.party)
            and (self.reference is None or claim.reference in (None, self.reference))
            and (self.cents > 0) == (claim.cents > 0)
        )


Item = Expectation | Piece | str  # A string is the id of a voucher that breaks a coding rule.
