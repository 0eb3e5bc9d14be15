"""The journal as the auditor reads it: vouchers, and the evidence that each one expects."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import polars as pl

from faults.auditor.items import Expectation, OnAccount, OnSchedule
from faults.auditor.rulebook import EntryLine, Rulebook, Ruling, Waived, net_of
from faults.policy import Policy
from harness.schema.task import Task


class BookedVoucher(NamedTuple):
    voucher_id: str
    date: datetime.date
    party: str | None
    reference: str | None
    lines: tuple[EntryLine, ...]

    def with_lines(self, lines: Iterable[EntryLine]) -> "BookedVoucher":
        return self._replace(lines=tuple(lines))

    @property
    def net(self) -> dict[str, int]:
        return net_of(self.lines)


class Ledger:
    def __init__(self, task: Task, policy: Policy, rulebook: Rulebook) -> None:
        self.task, self.policy, self.rulebook, self.end = task, policy, rulebook, task.terms.period_end
        self._waived: dict[str, Waived] = {}
        for record, _, account in task.tables["known_exceptions"].iter_rows():
            self._waived[record] = (*self._waived.get(record, ()), account)

        self.entries = _booked_vouchers(task)
        self.claims: list[Expectation] = []
        self.miscoded = []
        for voucher in self.entries.values():
            ruling = self.ruling(voucher)
            self.claims += self._expectations(voucher, ruling)
            if ruling.is_miscoded:
                self.miscoded.append(voucher.voucher_id)
        for item_id, account, *rest in task.tables["outstanding_items"].iter_rows():
            self.claims.append(Expectation(item_id, OnAccount(account, None), *rest))

    def ruling(self, entry: BookedVoucher) -> Ruling:
        return self.rulebook.ruling(entry.party, entry.lines, self._waived.get(entry.voucher_id, ()))

    def claims_of(self, entry: BookedVoucher) -> list[Expectation]:
        return self._expectations(entry, self.ruling(entry))

    def _expectations(self, voucher: BookedVoucher, ruling: Ruling) -> list[Expectation]:
        """Next month's scheduled charges are not checked."""
        owner, date, party, reference, _ = voucher
        return [
            Expectation(owner, place, date, party, reference, cents)
            for place, cents in ruling.wants
            if date <= self.end or not isinstance(place, OnSchedule)
        ]

    def likeness(self, owner: str) -> object:
        """Equal for vouchers that nothing tells apart."""
        voucher = self.entries.get(owner)
        return (voucher.date, voucher.reference, _content(voucher)) if voucher else owner

    def twins(self, entry: BookedVoucher, days: int) -> list[BookedVoucher]:
        """The vouchers, this one too, with the same lines within so many days."""
        alike = (other for other in self._by_party[entry.party] if abs((other.date - entry.date).days) <= days)
        content = _content(entry)
        return [other for other in alike if _content(other) == content]

    @cached_property
    def _by_party(self) -> dict[str | None, list[BookedVoucher]]:
        found = defaultdict(list)
        for voucher in self.entries.values():
            found[voucher.party].append(voucher)
        return found


def _content(voucher: BookedVoucher) -> tuple[tuple[str, str, int], ...]:
    return tuple(sorted((account, party or "", cents) for account, party, cents in voucher.lines))


def _booked_vouchers(task: Task) -> dict[str, BookedVoucher]:
    def sole(name: str) -> pl.Expr:
        return pl.when(pl.min(name) == pl.max(name)).then(pl.min(name)).alias(name)

    lines = task.tables["journal"].filter(pl.col("date") >= task.terms.period_start, voucher_kind="ordinary")
    heads = lines.group_by("voucher_id", maintain_order=True).agg(
        pl.first("date"), sole("party"), sole("reference"), pl.len()
    )
    rows = tuple(zip(*(lines[name].to_list() for name in ("account", "party", "amount_cents")), strict=True))
    ids, dates, parties, references, counts = (column.to_list() for column in heads)
    own = (rows[first:last] for first, last in pairwise(accumulate(counts, initial=0)))
    return dict(zip(ids, map(BookedVoucher, ids, dates, parties, references, own), strict=True))
