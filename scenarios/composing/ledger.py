"""A task's tables. Ids are given last and in order, so that they show no gap and no insertion."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

import polars as pl

from faults.rows import frame, record_id
from harness.schema.tables import FULL_CLOSE_TABLES
from scenarios.business.business import Business
from scenarios.business.records import Account, BankLine, Line, Lines, Party, Voucher, netted
from scenarios.composing.blending import as_shown
from scenarios.matters.bookkeeping import AUTHORED, is_authored
from scenarios.matters.kind import Matter
from scenarios.matters.world import World
from scenarios.methods.periods import month_end, month_ends, month_start
from scenarios.proof.solver import PERIOD_END
from scenarios.routine.statements import described

Statement = tuple[Account, datetime.date, int, list[BankLine]]  # With the month's first day and opening balance.


@dataclass(frozen=True, eq=False)
class Ledger:
    world: World
    business: Business  # At the close that it is for.
    journal: list[Voucher]
    bank_lines: list[BankLine]
    opening: Lines

    @classmethod
    def of(cls, world: World, random: Random) -> "Ledger":
        """At the last close."""
        business = world.months[-1]
        first, last = business.first_day, business.today
        daily = [as_shown(voucher, world, random) for voucher in world.vouchers.values()]
        entries = [entry for matter in world.matters for entry in period_end_entries(matter, world)]
        journal = _in_order([v for v in daily if first <= v.date <= last], entries, random)
        earlier = [line for voucher in daily if voucher.date < first for line in voucher.lines]
        earlier += [line for matter in world.matters for line in matter.booked_before]
        opening = netted(_pooled(line) for line in (*business.opening, *earlier))
        banked = (line for lines in world.bank.values() for line in lines if first <= line.date <= last)
        lines = sorted(banked, key=lambda line: (line.date, line.account, random.random()))
        opening.sort(key=lambda line: (line.account, line.party or business.own))
        return cls(world, business, journal, lines, opening)

    def at(self, business: Business) -> "Ledger":
        """At an earlier close. Its records have the ids that they keep."""
        journal = [voucher for voucher in self.journal if voucher.date <= business.today]
        lines = [line for line in self.bank_lines if line.date <= business.today]
        return replace(self, business=business, journal=journal, bank_lines=lines)

    @cached_property
    def ids(self) -> Mapping[str, str]:
        """Of vouchers and bank lines, by key."""
        vouchers = {voucher.key: record_id("journal", n) for n, voucher in enumerate(self.journal, 1)}
        return vouchers | {line.key: record_id("bank_lines", n) for n, line in enumerate(self.bank_lines, 1)}

    @cached_property
    def statements(self) -> list[Statement]:
        """For each bank account and month. A balance that the books bring in reaches the bank without a line."""
        world, business = self.world, self.business
        unbanked = [(datetime.date.min, line) for line in business.opening]
        unbanked += [(v.date, line) for v in business.vouchers if v.kind != "ordinary" for line in v.lines]
        moves = [(date, line.account, line.cents) for date, line in unbanked if line.account.role == "cash"]
        moves += [(line.date, line.account, line.cents) for lines in world.bank.values() for line in lines]
        found = []
        for account in sorted({account for _, account, _ in moves if account.trade != "till"}):
            for last in month_ends(business.first_day, business.end):
                closing = sum(cents for date, each, cents in moves if each == account and date <= last)
                lines = [line for line in self.bank_lines if line.account == account and month_end(line.date) == last]
                found.append((account, month_start(last), closing - sum(line.cents for line in lines), lines))
        return found

    @property
    def _lines(self) -> Iterator[Line]:
        return (line for lines in (self.opening, *(voucher.lines for voucher in self.journal)) for line in lines)

    @property
    def accounts(self) -> set[Account]:
        return {*self.business.accounts, *(line.account for line in self._lines), *(s[0] for s in self.statements)}

    def _parties(self, named: Iterable[Party]) -> set[Party]:
        """Before the last close, only those that have been met."""
        every = {self.business.own, *self.business.parties, *self.world.invented}
        if not self.business.whole:
            return every
        met = {self.business.own, *named, *(line.party for line in self._lines), *(b.party for b in self.bank_lines)}
        return {party for party in every if party in met or party.trade == "bank"}

    def tables(self, more_accounts: Iterable[Account], named: Iterable[Party] = ()) -> dict[str, pl.DataFrame]:
        """All but `close`. `named` are the parties in the documents so far."""
        business, ids = self.business, self.ids
        accounts, parties = sorted({*self.accounts, *more_accounts}), sorted(self._parties(named))
        journal = (
            (ids[v.key], n, v.date, *line.row, business.locale.currency, v.reference, v.memo, v.kind)
            for v in self.journal
            for n, line in enumerate(v.lines, 1)
        )
        statements = (
            (account.key, first, month_end(first), opening, opening + sum(line.cents for line in lines), 0)
            for account, first, opening, lines in self.statements
        )
        return {
            "accounts": frame("accounts", ((a.key, a.name, a.type, a.role) for a in accounts)),
            "opening_balances": frame("opening_balances", (line.row for line in self.opening)),
            "journal": frame("journal", journal),
            "parties": pl.DataFrame([(p.token, p.name) for p in parties], FULL_CLOSE_TABLES["parties"], orient="row"),
            "bank_lines": frame("bank_lines", map(self._bank_row, self.bank_lines)),
            "statements": frame("statements", statements),
        }

    def _bank_row(self, line: BankLine) -> tuple[object, ...]:
        head = self.ids[line.key], line.account.key, line.date, line.cents, described(line, self.world.business.locale)
        return *head, line.party and line.party.token, line.reference, "deposit" if line.cents > 0 else "payment", 1


def period_end_entries(matter: Matter, world: World) -> Iterator[Voucher]:
    for date, lines in matter.history.items():
        memo = matter.kind.phrases.wording("memo", world.business.locale.language, world.business.own.token)
        yield Voucher(
            f"{AUTHORED} {world.matters.index(matter)} {date}", date, tuple(lines), f"{PERIOD_END}{date:%y%m}", memo
        )


def _pooled(line: Line) -> Line:
    return line._replace(party=None) if line.account.role == "cash" else line


def _in_order(daily: list[Voucher], entries: list[Voucher], random: Random) -> list[Voucher]:
    """Real vouchers keep their order within a day, and authored ones fall anywhere among them."""
    days = defaultdict[datetime.date, list[Voucher]](list)
    for voucher in sorted((each for each in daily if not is_authored(each)), key=lambda voucher: voucher.key):
        days[voucher.date].append(voucher)
    for voucher in (*filter(is_authored, daily), *entries):
        day = days[voucher.date]
        day.insert(random.randint(0, len(day)), voucher)
    return [v for date in sorted(days) for v in sorted(days[date], key=lambda voucher: voucher.kind != "opening")]
