"""A month's clean chains, from case to ledger. A service that the operator billed in another way takes no fault."""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import polars as pl

from books.tables import Books
from faults.month import Month
from faults.vouchers import Voucher

Row = dict[str, Any]


class Claim(NamedTuple):
    reference: str
    case: str
    service_record: str | None
    date: datetime.date
    units: int
    rate_cents: int


@dataclass(frozen=True)
class Chain:
    """One service record of the month, with all that governs it and all that follows from it."""

    service: Row
    case: str
    payer: str
    code: str
    billable: int  # units
    card: Row
    claims: list[Row]

    @property
    def key(self) -> str:
        return str(self.service["service_record"])

    @property
    def claim(self) -> Claim:
        (row,) = self.claims
        return Claim(row["claim"], *(row[field] for field in Claim._fields[1:]))


def linked_frames(books: Books, start: datetime.date, end: datetime.date) -> dict[str, pl.DataFrame]:
    """The rows that bear on the month's services. Orphans fall away here, and so do keys that share a token."""
    if books.services.is_empty():
        return {}
    date = pl.col("date")
    services = books.services.unique("service_record", keep="none", maintain_order=True)
    month = services.filter(date.is_between(start, end))
    cases = books.cases.unique("case", keep="none", maintain_order=True)
    authorisations = books.authorisations.unique("authorisation", keep="none", maintain_order=True)
    authorisations = _among(_among(authorisations, month, "authorisation"), cases, "case")
    earlier = services.filter(date < start).join(authorisations.drop("units"), on="authorisation")
    used = earlier.filter(date.is_between("first_day", "last_day")).group_by("authorisation").agg(used=pl.sum("units"))
    authorisations = authorisations.join(used, on="authorisation", how="left", maintain_order="left").with_columns(
        used=pl.min_horizontal(pl.col("used").fill_null(0), "units")
    )
    cases = _among(cases, authorisations, "case")
    cards = books.rate_cards.unique(["payer", "service", "first_day"], keep="none", maintain_order=True)
    frames = {
        "cases": cases,
        "authorisations": authorisations,
        "services": _among(month, authorisations, "authorisation").sort("date", "service_record"),
        "claims": _among(books.claims, month, "service_record"),
        "rate_cards": _among(cards, cases, "payer").sort("payer", "service", "first_day"),
        "case_messages": _among(books.case_messages.filter(date.is_between(start, end)), cases, "case"),
    }
    keys = pl.concat(frame.to_series() for name, frame in frames.items() if name != "rate_cards")
    return frames | {"linked_details": books.linked_details.filter(pl.col("record").is_in(keys.implode()))}


def _among(rows: pl.DataFrame, others: pl.DataFrame, key: str) -> pl.DataFrame:
    return rows.filter(pl.col(key).is_in(others[key].implode()))


@dataclass(frozen=True, eq=False)
class Billing:
    month: Month

    @cached_property
    def payers(self) -> dict[str, str]:
        """By case."""
        return dict(self.month.frames["cases"].select("case", "payer").iter_rows())

    @cached_property
    def cards(self) -> dict[tuple[str, str], list[Row]]:
        """By payer and service, oldest first."""
        found = defaultdict(list)
        for row in self.month.frames["rate_cards"].iter_rows(named=True):
            found[row["payer"], row["service"]].append(row)
        return dict(found)

    @cached_property
    def priced(self) -> list[Chain]:
        """Those that have a rate, in the order in which they use up their authorisations."""
        frames, claims, chains = self.month.frames, defaultdict(list), []
        for row in frames["claims"].iter_rows(named=True):
            claims[row["service_record"]].append(row)
        granted = {row["authorisation"]: row for row in frames["authorisations"].iter_rows(named=True)}
        for service in frames["services"].iter_rows(named=True):
            grant, date = granted[service["authorisation"]], service["date"]
            billable = min(service["units"], grant["units"] - grant["used"])
            billable *= grant["first_day"] <= date <= grant["last_day"]
            grant["used"] += billable
            head = grant["case"], self.payers[grant["case"]], grant["service"]
            if cards := [card for card in self.cards.get(head[1:], []) if card["first_day"] <= date]:
                chains.append(Chain(service, *head, billable, cards[-1], claims[service["service_record"]]))
        return chains

    @cached_property
    def _postings(self) -> dict[str | None, list[Voucher]]:
        """The month's vouchers on income accounts, by reference."""
        found = defaultdict(list)
        for voucher in self.month.vouchers.values():
            if any(self.month.chart.types[line.account] == "income" for line in voucher.lines):
                for reference in {line.reference for line in voucher.lines}:
                    found[reference].append(voucher)
        return dict(found)

    def voucher(self, chain: Chain) -> Voucher:
        return self._postings[chain.claim.reference][0]

    def _posted_to(self, chain: Chain) -> tuple[str, str] | None:
        """The income and receivables accounts, if it has one claim and one voucher and both are right."""
        if len(chain.claims) != 1 or len(self._postings.get(chain.claim.reference, ())) != 1:
            return None
        claim, voucher, cents = chain.claim, self.voucher(chain), chain.billable * chain.card["rate_cents"]
        credit, *_, debit = sorted(voucher.lines * 2, key=lambda line: line.amount_cents)
        right = (
            (claim.case, claim.units, claim.rate_cents) == (chain.case, chain.billable, chain.card["rate_cents"])
            and chain.claims[0]["amount_cents"] == debit.amount_cents == cents > 0
            and voucher.is_simple
            and voucher.reference == claim.reference
            and self.month.start <= claim.date <= self.month.end
            and (self.month.chart.roles[debit.account], debit.party) == ("receivables", chain.payer)
            and self.month.chart.types[credit.account] == "income"
        )
        return (credit.account, debit.account) if right else None

    @cached_property
    def _usage(self) -> dict[tuple[str, ...], Counter[tuple[str, str]]]:
        usage = defaultdict[tuple[str, ...], Counter[tuple[str, str]]](Counter)
        for chain in self.priced:
            if pair := self._posted_to(chain):
                for key in ((chain.payer, chain.code), (chain.code,), ()):
                    usage[key][pair] += 1
        return dict(usage)

    def accounts(self, payer: str, code: str) -> tuple[str, str]:
        """Where the ledger mostly posts this payer's claims for this service, or else the nearest to them."""
        return (self._usage.get((payer, code)) or self._usage.get((code,)) or self._usage[()]).most_common(1)[0][0]

    @cached_property
    def billed(self) -> list[Chain]:
        return [c for c in self.priced if (pair := self._posted_to(c)) and pair == self.accounts(c.payer, c.code)]

    @cached_property
    def unbillable(self) -> list[Chain]:
        """Called off, or outside their authorisation, and rightly not billed."""
        return [chain for chain in self.priced if not chain.billable and not chain.claims]

    @cached_property
    def open_claims(self) -> list[Chain]:
        """Those that no other voucher cites. A payment would show the right amount, or outlive its claim."""
        cited = dict(self.month.frames["postings"].group_by("reference").agg(pl.n_unique("voucher")).iter_rows())
        return [chain for chain in self.billed if cited[chain.claim.reference] == 1]


@lru_cache(maxsize=2)
def billing_of(month: Month) -> Billing | None:
    """None unless some claim is right, and can take a fault."""
    return billing if "services" in month.frames and (billing := Billing(month)).open_claims else None
