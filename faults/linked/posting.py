"""How claims reach the ledger: the accounts and tax that a voucher shows, and a voucher with one claim more or less."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

from faults.linked.rounding import divide_half_up
from faults.months.chains import Chain, Claim
from faults.months.vouchers import Chart, Posting, Voucher

_RATE_STEPS = (10_000, 5_000, 2_500, 1_000, 1_250, 250, 50)  # Of tax rates, in millionths.
_MOST_TRIES = 4_096
_MOST_EXEMPT = 2  # services in a voucher with tax


class Coding(NamedTuple):
    """The last columns of a rate card."""

    income: str
    receivables: str
    tax_account: str | None
    tax_millionths: int


class ClaimPosting(NamedTuple):
    """What one claim posts."""

    claim: Claim
    payer: str
    coding: Coding

    @property
    def amounts(self) -> list[tuple[str | None, int]]:
        """On receivables, income and tax."""
        coding, cents = self.coding, self.claim.cents
        tax = _tax(cents, coding.tax_millionths)
        return [(coding.receivables, cents + tax), (coding.income, -cents), (coding.tax_account, -tax)]


def _tax(cents: int, millionths: int) -> int:
    return divide_half_up(cents * millionths, 1_000_000)


def posts(voucher: Voucher, entries: Sequence[ClaimPosting], chart: Chart) -> bool:
    """Whether it is the sum of these entries, by account and, on receivables, by payer."""
    left = Counter[tuple[str | None, str | None]]()
    for line in voucher.lines:
        left[line.account, line.party if chart.roles[line.account] == "receivables" else None] += line.amount_cents
    for entry in entries:
        for party, (account, cents) in zip((entry.payer, None, None), entry.amounts, strict=True):
            left[account, party] -= cents
    return not any(left.values())


def codings(voucher: Voucher, chains: Sequence[Chain], chart: Chart) -> list[dict[str, Coding]]:
    """Each way, by service, in which this voucher could post its claims. Rounder tax rates come first."""
    income = [account for account in voucher.net if chart.types[account] == "income"]
    receivables, taxes = ([a for a in voucher.net if chart.roles[a] == role] for role in ("receivables", "tax"))
    if len(receivables) != 1 or len(taxes) > 1:
        return []
    claims = defaultdict(list)
    for chain in chains:
        claims[chain.code].append(chain.claim)
    accounts, tax = _income_accounts(voucher, income, claims), -voucher.net[taxes[0]] if taxes else 0
    return [
        {code: Coding(accounts[code], receivables[0], taxes[0] if rate else None, rate) for code, rate in rates.items()}
        for rates in (_rates(tax, claims) if accounts else ())
    ]


def _income_accounts(voucher: Voucher, income: list[str], claims: Mapping[str, list[Claim]]) -> dict[str, str]:
    """By service, if one way alone gives each account its total. A line with a claim's own key settles it."""
    named = {line.reference: line.account for line in voucher.lines if line.account in income}
    choices = [sorted({named[c.key] for c in own if c.key in named}) or income for own in claims.values()]
    totals, fitting = [sum(claim.cents for claim in own) for own in claims.values()], []
    for accounts in islice(product(*choices), _MOST_TRIES):
        if all(voucher.net[a] == -sum(t for t, b in zip(totals, accounts, strict=True) if a == b) for a in income):
            fitting.append(accounts)
    return dict(zip(claims, fitting[0], strict=True)) if len(fitting) == 1 else {}


def _rates(tax: int, claims: Mapping[str, list[Claim]]) -> Iterator[dict[str, int]]:
    """By service: a rate that gives this tax when each claim is rounded, or zero for a service that is exempt."""
    if not tax:
        yield dict.fromkeys(claims, 0)
    exemptions = [group for size in range(min(len(claims), _MOST_EXEMPT + 1)) for group in combinations(claims, size)]
    for step, exempt in product(_RATE_STEPS, exemptions) if tax > 0 else ():
        taxed = [claim.cents for code, own in claims.items() if code not in exempt for claim in own]
        rate = round(tax * 1_000_000 / sum(taxed) / step) * step
        if sum(_tax(cents, rate) for cents in taxed) == tax:
            yield {code: rate * (code not in exempt) for code in claims}


def with_entry(voucher: Voucher, new: ClaimPosting, like: ClaimPosting) -> Voucher:
    """Posted as `like` is: into a total where that is in one, and on a line of its own where that has one."""
    lines, names = list(voucher.lines), {like.payer: new.payer, like.claim.key: new.claim.key}
    names[like.claim.reference] = new.claim.reference
    for (account, cents), (model, model_cents) in zip(new.amounts, like.amounts, strict=True):
        if account and cents:
            at = _place(lines, like, model or like.coding.income, model_cents)
            line = _renamed(lines[at], names)._replace(account=account, amount_cents=0)
            peers = sum((other.account, other.party) == (model, lines[at].party) for other in lines)
            totals = [n for n, other in enumerate(lines) if other._replace(amount_cents=0) == line]
            if totals and not (peers > 1 and lines[at].amount_cents == model_cents):
                lines[totals[0]] = line._replace(amount_cents=lines[totals[0]].amount_cents + cents)
            else:
                lines.insert(at + 1, line._replace(amount_cents=cents))
    return replace(voucher, lines=tuple(lines))


def without_entry(voucher: Voucher, old: ClaimPosting) -> Voucher:
    lines = list(voucher.lines)
    for account, cents in old.amounts:
        if account and cents:
            at = _place(lines, old, account, cents)
            left = lines[at].amount_cents - cents
            lines[at : at + 1] = [lines[at]._replace(amount_cents=left)] if left else []
    return replace(voucher, lines=tuple(lines))


def _place(lines: Sequence[Posting], entry: ClaimPosting, account: str, cents: int) -> int:
    """The line that holds an entry's amount on an account."""

    def fit(at: int) -> tuple[int, ...]:
        line = lines[at]
        named = line.account == account, line.party == entry.payer, line.reference == entry.claim.reference
        return *named, line.amount_cents == cents, abs(line.amount_cents)

    return max(range(len(lines)), key=fit)


def _renamed(line: Posting, names: Mapping[str, str]) -> Posting:
    """A memo that named the old party or reference would give the fault away."""
    party, reference = (each and names.get(each, each) for each in (line.party, line.reference))
    memo = line.memo
    for old, new in names.items():
        memo = memo and memo.replace(old, new)
    return line._replace(party=party, reference=reference, memo=memo)
