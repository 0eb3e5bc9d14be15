"""Vouchers, and what evidence each one calls for."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from harness.schema.tables import RESULT_TYPES


class Posting(NamedTuple):
    account: str
    party: str | None
    amount_cents: int
    reference: str | None
    memo: str | None


@dataclass(frozen=True)
class Voucher:
    key: str  # Private. Keys sort in the journal's order.
    date: datetime.date
    lines: tuple[Posting, ...]
    foreign: tuple[str, int] | None = None  # The currency and cents that it was priced in.

    @cached_property
    def party(self) -> str | None:
        return _sole({line.party for line in self.lines})

    @cached_property
    def reference(self) -> str | None:
        return _sole({line.reference for line in self.lines})

    @cached_property
    def net(self) -> dict[str, int]:
        totals: dict[str, int] = {}
        for line in self.lines:
            totals[line.account] = totals.get(line.account, 0) + line.amount_cents
        return {account: cents for account, cents in totals.items() if cents}

    @cached_property
    def likeness(self) -> object:
        """Equal for vouchers that no evidence can tell apart. Memos are not evidence."""
        lines = sorted((p.account, p.party or "", p.amount_cents, p.reference or "") for p in self.lines)
        return self.date, tuple(lines)

    @property
    def is_simple(self) -> bool:
        """One debit and one credit, on two accounts."""
        return len(self.lines) == len(self.net) == 2

    @property
    def cents(self) -> int:
        return sum(cents for cents in self.net.values() if cents > 0)

    def edited(self, change: Callable[[Posting], Posting]) -> "Voucher":
        return replace(self, lines=tuple(map(change, self.lines)))

    def at(self, cents: int) -> "Voucher":
        """A simple voucher with another amount."""
        return self.edited(lambda line: line._replace(amount_cents=cents if line.amount_cents > 0 else -cents))

    def recoded(self, old: str, new: str) -> "Voucher":
        return self.edited(lambda line: line._replace(account=new) if line.account == old else line)


def _sole(values: set[str | None]) -> str | None:
    values.discard(None)
    return values.pop() if len(values) == 1 else None


class Needs(NamedTuple):
    """The evidence that a voucher calls for."""

    cash: dict[str, int]  # A bank line for each.
    bank_item: str | None = None  # `charge` or `interest`: the bank line is its only evidence.
    schedule: tuple[str, str] | None = None  # The expense account and the balance account.
    costs: tuple[str, ...] = ()  # The accounts of its document's net amount; none if it has no document.
    net: int = 0
    tax: int = 0
    through: str | None = None


@dataclass(frozen=True)
class Chart:
    types: Mapping[str, str]
    roles: Mapping[str, str | None]
    special: Mapping[str, str]  # The charges, interest and capital accounts, where the books have them.
    scheduled: Mapping[str, str]  # The kind of schedule that each balance account follows.

    def needs(self, voucher: Voucher) -> Needs:
        net = voucher.net
        cash = {account: cents for account, cents in net.items() if self.roles[account] == "cash"}
        if len(net) == 2:
            for kind, purpose in (("charge", "charges"), ("interest", "interest")):
                if cash and self.special.get(purpose) in net:
                    return Needs(cash, bank_item=kind)
            expense, balance = sorted(net, key=lambda account: self.types[account] != "expense")
            if self.types[expense] == "expense" and balance in self.scheduled:
                return Needs(cash, schedule=(expense, balance))
        costs = tuple(a for a in net if self.types[a] in RESULT_TYPES or a == self.special.get("capital"))
        if not (total := sum(net[account] for account in costs)):
            return Needs(cash)
        taxes = [account for account in net if self.roles[account] == "tax" and account not in costs]
        others = [account for account in net if account not in costs and account not in taxes]
        through = others[0] if len(others) == 1 else None
        return Needs(cash, costs=costs, net=total, tax=sum(net[account] for account in taxes), through=through)
