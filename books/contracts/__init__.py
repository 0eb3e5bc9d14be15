"""The contracts that an operator's books keep, held by Great Expectations. A new one is a `Contract`, listed here."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import polars as pl

from books.contracts.continuity import BALANCES_CONTINUE, BANK_AGREES
from books.contracts.drift import ACCOUNT_DRIFT, VOLUME_DRIFT
from books.contracts.integrity import ACCOUNTS_EXIST, STATED_TOTALS, TOTALS_EQUAL_SOURCE, VOUCHERS_BALANCE
from books.contracts.judging import Contract, FailingRow, judge
from books.contracts.result import STATED_RESULT
from books.contracts.summary import Summary
from books.tables import Books

CONTRACT_BY_NAME: Mapping[str, Contract] = {
    contract.name: contract
    for contract in (
        *(VOUCHERS_BALANCE, ACCOUNTS_EXIST, TOTALS_EQUAL_SOURCE),
        *(STATED_TOTALS, BALANCES_CONTINUE, BANK_AGREES, STATED_RESULT, VOLUME_DRIFT, ACCOUNT_DRIFT),
    )
}
CONTRACTS = tuple(CONTRACT_BY_NAME)


@dataclass(frozen=True)
class Breach:
    contract: str
    cause: str  # Counts only: a failing result quotes cells, and those are kept apart in `values`.
    values: list[str]


def breach_of(contract: Contract, findings: Iterable[FailingRow]) -> Breach | None:
    """What is found in several months counts once."""
    values = list(dict.fromkeys(finding.value for finding in findings))
    return Breach(contract.name, f"{len(values)} {contract.cause}", values) if values else None


def breaches(books: Books, set_aside: pl.DataFrame, source_totals: Mapping[str, Mapping[str, int]]) -> list[Breach]:
    """What stops an operator. `source_totals` gives each export's lines, debits and credits, as counted at `add`."""
    # No month is reported here, so the postings need not have the columns that place them in one.
    postings = books.postings.with_columns(date=datetime.date(2000, 1, 1), voucher_kind=pl.lit("ordinary"))
    summary = Summary(replace(books, postings=postings), set_aside, source_totals)
    verdicts = judge(summary, (contract for contract in CONTRACT_BY_NAME.values() if contract.blocking))
    found = (breach_of(each.contract, (finding for finding in each.findings if finding.blocks)) for each in verdicts)
    return [breach for breach in found if breach]
