"""The journal as the auditor reads it: entries, the evidence that each one claims, and the coding rules."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import polars as pl

from faults.auditor.items import Claim, OnAccount, OnDocument, OnSchedule
from faults.policy import Policy
from harness.tables import RESULT_TYPES
from harness.task import Task

EntryLine = tuple[str, str | None, int]  # account, party, cents


class Entry(NamedTuple):
    voucher_id: str
    date: datetime.date
    party: str | None
    reference: str | None
    lines: tuple[EntryLine, ...]

    def with_lines(self, lines: Iterable[EntryLine]) -> "Entry":
        return self._replace(lines=tuple(lines))

    @property
    def net(self) -> dict[str, int]:
        totals: dict[str, int] = {}
        for account, _, cents in self.lines:
            totals[account] = totals.get(account, 0) + cents
        return totals if all(totals.values()) else {account: cents for account, cents in totals.items() if cents}


class Ledger:
    def __init__(self, task: Task, policy: Policy) -> None:
        self.task, self.policy, self.end = task, policy, task.terms.period_end
        self.cash = {account for account, role in task.roles.items() if role == "cash"}
        self.results = {account for account, kind in task.types.items() if kind in RESULT_TYPES}
        self.costs = self.results | set(filter(None, [policy.capital_account]))
        self.taxes = {account for account, role in task.roles.items() if role == "tax"} - self.costs
        self._scheduled = set(task.tables["schedules"]["balance_account"])
        self._bank_items = {policy.charges_account: "charge", policy.interest_account: "interest"}
        self.rules = defaultdict[tuple[str | None, str], dict[str, str]](dict)
        for rule_id, party, applies_to, account in task.tables["coding_rules"].iter_rows():
            self.rules[party, applies_to][account] = rule_id
        self._excepted = {(row[0], row[2]) for row in task.tables["known_exceptions"].iter_rows()}

        self.entries = _entries(task)
        self.claims_by_voucher: dict[str, list[Claim]] = {}
        self.miscoded = []
        for voucher_id, entry in self.entries.items():
            claims = self.claims_by_voucher[voucher_id] = self.claims_of(entry)
            if self.breaks_a_rule(entry, claims):
                self.miscoded.append(voucher_id)
        self.claims = [claim for claims in self.claims_by_voucher.values() for claim in claims]
        for item_id, account, *rest in task.tables["outstanding_items"].iter_rows():
            self.claims.append(Claim(item_id, OnAccount(account, None), *rest))

    def claims_of(self, entry: Entry) -> list[Claim]:
        owner, date, party, reference, _ = entry
        net, kind, claims = entry.net, None, []
        if len(net) == 2:
            for account, other in (tuple(net), tuple(net)[::-1]):
                if other in self.cash and account in self._bank_items:
                    kind = self._bank_items[account]
                elif other in self._scheduled and self.task.types[account] == "expense":
                    place = OnSchedule(account, other)
                    return [Claim(owner, place, date, party, reference, net[account])] if date <= self.end else []
        cost = tax = 0
        costs, others = [], []
        for account, cents in net.items():
            if account in self.costs:
                cost += cents
                costs.append(account)
            elif account in self.taxes:
                tax += cents
            else:
                others.append(account)
                if account in self.cash and (owner, account) not in self._excepted:
                    claims.append(Claim(owner, OnAccount(account, kind), date, party, reference, cents))
        if cost and not kind and (owner, None) not in self._excepted:
            capital = cost > 0 and costs == [self.policy.capital_account]
            document = OnDocument(party, others[0] if len(others) == 1 else None, tax, capital)
            claims.append(Claim(owner, document, date, party, reference, cost))
        return claims

    def allowed(self, entry: Entry, claims: list[Claim]) -> dict[str, str]:
        """The coding rules that cover an entry, by account."""
        place = claims[-1].place if claims else None
        if isinstance(place, OnDocument):
            return self.rules.get((entry.party, "document"), {})
        if isinstance(place, OnAccount) and not place.kind and (entry.voucher_id, None) not in self._excepted:
            return self.rules.get((entry.party, "bank_line"), {})
        return {}

    def breaks_a_rule(self, entry: Entry, claims: list[Claim]) -> bool:
        if not (allowed := self.allowed(entry, claims)):
            return False
        others = {line[0] for line in entry.lines if line[0] not in allowed}
        if isinstance(claims[-1].place, OnDocument):
            others &= self.results
        else:
            others -= {*self.cash, self.policy.refunds_account}
        return bool(others) and not others.isdisjoint(entry.net)

    def likeness(self, owner: str) -> object:
        """Equal for vouchers that nothing tells apart."""
        entry = self.entries.get(owner)
        return (entry.date, entry.reference, _content(entry)) if entry else owner

    def twins(self, entry: Entry, days: int) -> list[Entry]:
        """The vouchers, this one too, with the same lines within so many days."""
        alike = (other for other in self._by_party[entry.party] if abs((other.date - entry.date).days) <= days)
        content = _content(entry)
        return [other for other in alike if _content(other) == content]

    @cached_property
    def _by_party(self) -> dict[str | None, list[Entry]]:
        found = defaultdict(list)
        for entry in self.entries.values():
            found[entry.party].append(entry)
        return found


def _content(entry: Entry) -> tuple[tuple[str, str, int], ...]:
    return tuple(sorted((account, party or "", cents) for account, party, cents in entry.lines))


def _entries(task: Task) -> dict[str, Entry]:
    def sole(name: str) -> pl.Expr:
        return pl.when(pl.min(name) == pl.max(name)).then(pl.min(name)).alias(name)

    lines = task.tables["journal"].filter(pl.col("date") >= task.terms.period_start, voucher_kind="ordinary")
    heads = lines.group_by("voucher_id", maintain_order=True).agg(
        pl.first("date"), sole("party"), sole("reference"), pl.len()
    )
    rows = tuple(zip(*(lines[name].to_list() for name in ("account", "party", "amount_cents")), strict=True))
    entries, at = {}, 0
    for voucher_id, date, party, reference, count in heads.rows():
        entries[voucher_id] = Entry(voucher_id, date, party, reference, rows[at : at + count])
        at += count
    return entries
