"""What a fault kind is, and what it returns."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from faults.month import Month, Voucher
from harness.submission import Line


@dataclass(frozen=True)
class Injection:
    shown: tuple[Voucher, ...]  # What the journal shows in the voucher's place.
    fix: list[Line]
    evidence: list[str]  # The bank lines, documents or rules that prove the fault.


@dataclass(frozen=True)
class Kind:
    name: str
    memo: str  # For the reference solution's adjustment.
    applies: Callable[[Voucher, Month], bool]
    inject: Callable[[Voucher, Month, Random], Injection]


def restoring(voucher: Voucher, shown: Sequence[Voucher]) -> list[Line]:
    """The net entry that turns what is shown back into the voucher."""
    net = Counter[tuple[str, str | None]]()
    for sign, source in [(1, voucher), *((-1, wrong) for wrong in shown)]:
        for line in source.lines:
            net[line.account, line.party] += sign * line.amount_cents
    return [Line(account=account, party=party, amount_cents=cents) for (account, party), cents in net.items() if cents]
