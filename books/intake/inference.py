"""The accounts of an operator, worked out from all of its exports together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from books.chart import AccountFacts, Classification, best_chart, classify, is_off_chart
from books.export import Export
from books.intake.account_guesses import moves_like, moving_like_cash, only_among_themselves
from books.intake.openings import stated_balances

_MOSTLY = 2 / 3


@dataclass(frozen=True)
class Inferred:
    accounts: dict[str, Classification]  # Those that have postings or a balance.
    chart: str | None


def infer_accounts(exports: Sequence[Export], language: str, currency: str) -> Inferred:
    if not exports:
        return Inferred({}, None)
    facts = _facts(exports)
    chart = best_chart(facts, language, currency, next(filter(None, (export.chart for export in exports)), None))
    accounts = {account: classify(account, known, chart, language) for account, known in facts.items()}
    journals = [export.postings for export in exports]
    off_chart = [key for key, known in facts.items() if not known.type and is_off_chart(key, known, chart)]
    in_result = {key for export in exports for key in export.stated.filter(kind="result")["account"]}
    for key in in_result.intersection(off_chart):  # Its number says nothing, and the source counts it in its result.
        accounts[key] = classify(key, replace(facts[key], type="result"), chart, language)
    for key in only_among_themselves(journals, off_chart):  # Memorandum accounts are no part of the result.
        accounts[key] = Classification(name=accounts[key].name, type="equity")
    doubtful = {
        key: facts[key].balance_cents
        for key, account in accounts.items()
        if account.type == "unclassified" or (account.type == "income" and facts[key].balance_cents > 0)
    }
    for key, meaning in moves_like(journals, accounts, doubtful).items():
        accounts[key] = classify(key, replace(facts[key], moves_like=meaning), chart, language)
    if not any(account.role == "cash" for account in accounts.values()):
        for key in moving_like_cash(journals, accounts):
            accounts[key] = accounts[key].model_copy(update={"role": "cash"})
    return Inferred(accounts, chart)


def _facts(exports: Sequence[Export]) -> dict[str, AccountFacts]:
    """Where exports disagree, the later one is right."""
    amount, root = pl.col("amount_cents"), pl.col("account").str.split(":").list.first()
    lines = [export.postings.select("account", "amount_cents") for export in exports]
    lines += [balances.select("account", "amount_cents").filter(amount != 0) for balances in stated_balances(exports)]
    sums = amount.sum(), (amount < 0).sum().alias("credits"), (amount != 0).sum().alias("lines")
    used = pl.concat(frame.group_by("account").agg(sums) for frame in lines).group_by("account").sum().sort("account")
    # Sub-accounts are of one type, so they are judged together.
    used = used.with_columns(mostly=(pl.sum("credits") >= _MOSTLY * pl.sum("lines").clip(lower_bound=2)).over(root))

    listed = pl.concat(export.accounts for export in exports)
    listed = listed.group_by("account").agg(pl.col("name", "type", "role", "code").drop_nulls().last())
    stated = {row.pop("account"): row for row in listed.iter_rows(named=True)}
    # A chart may list by number the accounts that a journal gives by name.
    by_name = {row["name"]: {**row, "code": row["code"] or key} for key, row in stated.items() if row["name"]}
    facts = {}
    for account, cents, mostly in used.select("account", "amount_cents", "mostly").iter_rows():
        parts = account.split(":")
        own = (
            stated.get(account)
            or stated.get(account.lstrip("0"))
            or by_name.get(account)
            or _numbered(account, by_name)
            or {}
        )
        ancestors = (stated.get(":".join(parts[:depth]), {}) for depth in range(len(parts) - 1, 0, -1))
        typed = next((row for row in (own, *ancestors) if row.get("type")), {})
        facts[account] = AccountFacts(
            own.get("name"), typed.get("type"), typed.get("role"), own.get("code"), mostly, cents
        )
    return facts


def _numbered(account: str, by_name: dict[str, dict[str, str]]) -> dict[str, str] | None:
    """The listed account that a journal writes as "1000 Checking"."""
    number, _, name = account.partition(" ")
    return by_name.get(name.lstrip("·- ")) if number.isdecimal() else None
