"""All that the solver is told of a matter: its method, the shape of its facts, and where each is to be found."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from scenarios.business.records import Account, BankLine, Lines, Party, Voucher
from scenarios.manual.parameters import Manual
from scenarios.matters.facts import number_of, with_leaves
from scenarios.matters.kind import Matter


@dataclass(frozen=True)
class Clue:
    position: Callable[[Any, Manual, datetime.date], Lines]
    at_stake: Callable[[Any, Manual], int] | None
    blanks: Any  # The facts, with a Blank or a Pointer for each leaf.
    parties: frozenset[str]
    end: datetime.date  # Of the month with which its documents arrive.


class Blank:
    """A value that a document shows."""

    def __init__(self, fact: int, sort: type) -> None:
        self.fact, self.sort = fact, sort


class Pointer:
    """A row of the ledger."""

    def __init__(self, table: str, key: str) -> None:
        self.table, self.key = table, key


def clue_to(matter: Matter, ids: Mapping[str, str]) -> Clue:
    def blank(leaf: object) -> Blank | Pointer:
        match leaf:
            case Party():
                return Pointer("parties", leaf.token)
            case Account():
                return Pointer("accounts", leaf.key)
            case Voucher() | BankLine():
                return Pointer("journal" if isinstance(leaf, Voucher) else "bank_lines", ids.get(leaf.key, ""))
        fact = number_of(leaf)
        assert fact is not None
        return Blank(fact, next(sort for sort in (int, Decimal, str, datetime.date) if isinstance(leaf, sort)))

    parties = frozenset(party.token for party in matter.parties)
    return Clue(matter.kind.position, matter.kind.at_stake, with_leaves(matter.facts, blank), parties, matter.end)
