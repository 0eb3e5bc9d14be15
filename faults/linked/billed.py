"""A month's clean billing. A service that the operator billed in another way takes no fault, and nor does its batch."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import polars as pl

from faults.linked.posting import ClaimPosting, Coding, codings, posts
from faults.months.chains import Cards, Chain, Claim, chains_of
from faults.months.month import Month
from faults.months.vouchers import Voucher


@dataclass(frozen=True, eq=False)
class Billing:
    month: Month

    @cached_property
    def payers(self) -> dict[str, str]:
        """By case."""
        return dict(self.month.frames["cases"].select("case", "payer").iter_rows())

    @cached_property
    def cards(self) -> Cards:
        found = defaultdict(list)
        for row in self.month.frames["rate_cards"].iter_rows(named=True):
            found[row["payer"], row["service"]].append(row)
        return dict(found)

    @cached_property
    def priced(self) -> list[Chain]:
        return list(chains_of(self.month.frames, self.payers, self.cards))

    @cached_property
    def _vouchers(self) -> dict[str | None, Voucher]:
        """The month's vouchers on income accounts, by each reference that only one of them has."""
        found = defaultdict(list)
        for voucher in self.month.vouchers.values():
            if any(self.month.chart.types[line.account] == "income" for line in voucher.lines):
                for reference in {line.reference for line in voucher.lines}:
                    found[reference].append(voucher)
        return {reference: own[0] for reference, own in found.items() if len(own) == 1}

    def voucher(self, chain: Chain) -> Voucher:
        return self._vouchers[chain.claim.reference]

    @cached_property
    def _batches(self) -> dict[str, list[Chain]]:
        """The right claims, by voucher."""
        found = defaultdict(list)
        for chain in self.priced:
            if chain.is_claimed_rightly and chain.claim.reference in self._vouchers:
                found[self.voucher(chain).key].append(chain)
        return dict(found)

    def is_alone(self, chain: Chain) -> bool:
        """Whether its voucher posts no other claim."""
        return len(self._batches[self.voucher(chain).key]) == 1

    @cached_property
    def _usage(self) -> dict[tuple[str, ...], Counter[Coding]]:
        """Several tax rates may fit one voucher by chance, so each takes the one that fits the most vouchers."""

        def rate(way: dict[str, Coding]) -> int:
            return max(coding.tax_millionths for coding in way.values())

        month, usage = self.month, defaultdict[tuple[str, ...], Counter[Coding]](Counter)
        ways = {key: codings(month.vouchers[key], chains, month.chart) for key, chains in self._batches.items()}
        fitted = Counter(each for own in ways.values() for each in set(map(rate, own)))
        for key, own in ways.items():
            way = max(own, key=lambda way: fitted[rate(way)], default={})
            for chain in self._batches[key] if way else ():
                for scope in ((chain.payer, chain.code), (chain.code,), ()):
                    usage[scope][way[chain.code]] += 1
        return dict(usage)

    def coding(self, payer: str, code: str) -> Coding:
        """How the ledger mostly posts this payer's claims for this service, or else the nearest to them."""
        return (self._usage.get((payer, code)) or self._usage.get((code,)) or self._usage[()]).most_common(1)[0][0]

    def entry(self, chain: Chain, claim: Claim | None = None) -> ClaimPosting:
        """What its own claim posts, or another claim for its service."""
        claim = claim or chain.claim
        return ClaimPosting(claim, self.payers[claim.case], self.coding(self.payers[claim.case], chain.code))

    @cached_property
    def billed(self) -> list[Chain]:
        """Rightly claimed, and rightly posted with all of its batch. A claim's amount may include its tax."""
        found = []
        for key, chains in self._batches.items() if self._usage else ():
            entries = [self.entry(chain) for chain in chains]
            totals = zip((chain.claims[0]["amount_cents"] for chain in chains), entries, strict=True)
            adds_up = all(cents in (entry.claim.cents, entry.amounts[0][1]) for cents, entry in totals)
            if adds_up and posts(self.month.vouchers[key], entries, self.month.chart):
                found += chains
        return found

    @cached_property
    def unbillable(self) -> list[Chain]:
        """Called off, or outside their authorisation, and rightly not billed."""
        return [chain for chain in self.priced if not chain.billable and not chain.claims]

    @cached_property
    def open_claims(self) -> list[Chain]:
        """Those that no payment cites by themselves: it would show the right amount, or outlive its claim."""
        cited = dict(self.month.frames["postings"].group_by("reference").agg(pl.n_unique("voucher")).iter_rows())
        sharing = Counter(chain.claim.reference for chain in self.billed)
        return [c for c in self.billed if cited[c.claim.reference] == 1 or sharing[c.claim.reference] > 1]

    @property
    def obstacle(self) -> str | None:
        """Why no claim can take a fault."""
        if not any(chain.is_claimed_rightly for chain in self.priced):
            return "no claim of the month bills one service record as its authorisation and rate card allow"
        if not self._batches:
            return "no claim's key or batch is the reference of exactly one income voucher of the month"
        if not self.billed:
            return "no voucher is the sum of its claims on receivables by payer and on income, with tax added to each"
        return None if self.open_claims else "each of the month's claims is cited by a payment or another voucher"


@lru_cache(maxsize=2)
def billing_of(month: Month) -> Billing:
    return Billing(month)
