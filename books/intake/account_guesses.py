"""Guesses what an account is from what stands on the other side of its vouchers."""

from collections.abc import Collection, Mapping, Sequence

import polars as pl

from books.chart import Classification

_ALWAYS = 0.8  # Leaves room for refunds and corrections.
_FEWEST = 2  # One payment may as well have bought a van.
_cents = pl.col("amount_cents")


def moves_like(
    journals: Sequence[pl.DataFrame], known: Mapping[str, Classification], balances: Mapping[str, int]
) -> dict[str, str]:
    """A type, and perhaps a role, for the accounts in `balances` that move in one clear way."""
    if not balances:
        return {}
    sorts = _sorts(known)
    pairs = pl.concat(_against_largest(journal, balances) for journal in journals)
    # Banks and cards come first, since the others are known by moving against them.
    found = {}
    for account, sides in _sides(pairs, sorts).items():
        if known[account].type == "unclassified" and (meaning := _means_of_payment(*sides)):
            found[account] = meaning
    sorts |= {account: meaning.split()[-1] for account, meaning in found.items()}
    for account, sides in _sides(pairs, sorts).items():
        if account not in found and (meaning := _one_way(*sides, balances[account])):
            found[account] = meaning
    return found


def moving_like_cash(journals: Sequence[pl.DataFrame], known: Mapping[str, Classification]) -> list[str]:
    """The assets that take in income and pay for expenses, as an account at a payment platform does."""
    assets = [key for key, account in known.items() if account.type == "asset" and not account.role]
    if not assets:
        return []
    sides = _sides(pl.concat(_against_largest(journal, assets) for journal in journals), _sorts(known))
    return [account for account in sorted(sides) if _means_of_payment(*sides[account]) == "asset cash"]


def only_among_themselves(journals: Sequence[pl.DataFrame], accounts: Collection[str]) -> list[str]:
    """Those of these accounts whose every posting is offset, in its voucher, by others of them."""
    lines = pl.concat(
        journal.filter(pl.col("account").is_in(list(accounts))).select("voucher", "account", _cents, export=number)
        for number, journal in enumerate(journals)
    )
    while (open_lines := lines.filter(_cents.sum().over("export", "voucher") != 0)).height:
        lines = lines.join(open_lines, on="account", how="anti")
    return sorted(set(lines["account"]))


def _sorts(known: Mapping[str, Classification]) -> dict[str, str]:
    return {key: each.type if each.type == "expense" else each.role or each.type for key, each in known.items()}


def _means_of_payment(debits: Mapping[str, int], credits: Mapping[str, int]) -> str | None:
    if _count(credits, "expense", "payables") < _FEWEST:
        return None
    if _count(debits, "income", "receivables"):
        return "asset cash"
    return "liability" if debits and _count(debits, "cash") == sum(debits.values()) else None


def _one_way(debits: Mapping[str, int], credits: Mapping[str, int], balance: int) -> str | None:
    enough = max(_FEWEST, _ALWAYS * (sum(debits.values()) + sum(credits.values())))
    if _count(credits, "cash", "receivables") >= enough and balance:
        return "income" if balance < 0 else "asset"  # Or money lent, which is coming back.
    if _count(debits, "cash", "payables", "liability") >= enough and balance:
        return "expense" if balance > 0 else "liability"  # Or a debt, which is being paid off.
    return None


def _count(side: Mapping[str, int], *sorts: str) -> int:
    return sum(side.get(sort, 0) for sort in sorts)


def _against_largest(journal: pl.DataFrame, wanted: Collection[str]) -> pl.DataFrame:
    """How often each account is debited or credited against each other one: the largest on the opposite side."""
    lines = journal.lazy().filter(_cents != 0, pl.col("voucher_kind").ne_missing("closing"))
    lines = lines.select("voucher", "account", _cents.abs(), is_debit=_cents > 0)
    own = lines.filter(pl.col("account").is_in(list(wanted)))
    opposite = lines.join(own, on="voucher", how="semi").sort("amount_cents", "account")
    largest = opposite.group_by("voucher", ~pl.col("is_debit")).agg(other=pl.last("account"))
    return own.join(largest, on=["voucher", "is_debit"]).group_by("account", "is_debit", "other").len().collect()


def _sides(pairs: pl.DataFrame, sorts: Mapping[str, str]) -> dict[str, tuple[dict[str, int], dict[str, int]]]:
    """Each account's debits and credits, counted by the sort of account that they stand against."""
    found: dict[str, tuple[dict[str, int], dict[str, int]]] = {}
    for account, is_debit, other, count in pairs.iter_rows():
        if (sort := sorts[other]) != "equity":  # Openings and closings say nothing of its use.
            side = found.setdefault(account, ({}, {}))[not is_debit]
            side[sort] = side.get(sort, 0) + count
    return found
