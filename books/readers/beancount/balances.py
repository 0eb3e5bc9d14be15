"""Balance assertions, and the pads that make them hold."""

import datetime
import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from books.problems import Problem
from books.readers.beancount.postings import ACCOUNT, COMMODITY, NUMBER, Posting, number
from books.readers.beancount.syntax import Directive

_ASSERTION = re.compile(rf"({ACCOUNT})\s+({NUMBER})\s*(?:~\s*({NUMBER})\s*)?({COMMODITY})")
_PAD = re.compile(rf"({ACCOUNT})\s+({ACCOUNT})")


@dataclass(frozen=True)
class Transaction:
    day: datetime.date
    directive: Directive
    postings: list[Posting]


@dataclass(frozen=True)
class Assertion:
    day: datetime.date  # It holds at the start of the day, of the account together with those below it.
    directive: Directive
    account: str
    units: Decimal
    commodity: str
    tolerance: Decimal


@dataclass(frozen=True)
class Pad:
    day: datetime.date
    directive: Directive
    account: str
    source: str


Entry = Transaction | Assertion | Pad


def assertion_of(day: datetime.date, directive: Directive) -> Assertion:
    """Unless it says otherwise, an assertion with decimals may be off by one in the last of them."""
    if not (written := _ASSERTION.fullmatch(directive.arguments)):
        raise ValueError("a balance needs an account and a plain amount")
    decimals = len(written[2].partition(".")[2])
    tolerance = number(written[3]) if written[3] else Decimal(decimals > 0).scaleb(-decimals)
    return Assertion(day, directive, written[1], number(written[2]), written[4], tolerance)


def pad_of(day: datetime.date, directive: Directive) -> Pad:
    if not (written := _PAD.fullmatch(directive.arguments)):
        raise ValueError("a pad needs two accounts")
    return Pad(day, directive, written[1], written[2])


def padded(entries: list[Entry]) -> list[Entry]:
    """In order, with a transaction on each pad's day for what the next assertion of each commodity lacks."""
    held, pads, used, paddings = _Holdings(), dict[str, Pad](), set[tuple[int, str]](), list[Entry]()
    for entry in sorted(entries, key=_order):
        if isinstance(entry, Transaction):
            held.add(entry)
        elif isinstance(entry, Pad):
            pads[entry.account] = entry
        elif (pad := pads.get(entry.account)) and (id(pad), entry.commodity) not in used:
            used.add((id(pad), entry.commodity))
            if lack := held.lack(entry):
                sides = (pad.account, lack), (pad.source, -lack)
                line, commodity = pad.directive.line, entry.commodity
                postings = [Posting(line, account, units, commodity, units, commodity) for account, units in sides]
                paddings.append(padding := Transaction(pad.day, pad.directive, postings))
                held.add(padding)
    return sorted([*entries, *paddings], key=_order)


def failed(entries: list[Entry]) -> list[Problem]:
    """The first assertion of each account that does not hold."""
    held, problems = _Holdings(), dict[str, Problem]()
    for entry in entries:
        if isinstance(entry, Transaction):
            held.add(entry)
        elif isinstance(entry, Assertion) and held.lack(entry):
            problems.setdefault(entry.account, entry.directive.line.problem("the balance assertion does not hold"))
    return list(problems.values())


def _order(entry: Entry) -> tuple[datetime.date, bool]:
    return entry.day, not isinstance(entry, Assertion)


@dataclass
class _Holdings:
    units: dict[tuple[str, str | None], Decimal] = field(default_factory=lambda: defaultdict(Decimal))

    def add(self, transaction: Transaction) -> None:
        for posting in transaction.postings:
            account = posting.account
            while account:
                self.units[account, posting.commodity] += posting.units or 0
                account = account.rpartition(":")[0]

    def lack(self, assertion: Assertion) -> Decimal:
        lack = assertion.units - self.units[assertion.account, assertion.commodity]
        return lack if abs(lack) > assertion.tolerance else Decimal(0)
