"""Finds the accounts that the close policy treats specially: by name, by number, and by how they are posted."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import polars as pl

from books.chart import numbered_purposes, spelled_out

_SOLE = ("charges", "interest", "capital")
_SCHEDULED = ("depreciation", "prepayment", "accrual")


def purposes_of(accounts: pl.DataFrame, year: pl.DataFrame) -> dict[str, str]:
    """The policy names one account each for charges, interest and capital: the busiest that fits."""
    fitting, uses = _fitting(accounts), dict(year.group_by("account").len().iter_rows())
    fitting |= dict.fromkeys(_written_down(accounts, year, fitting), "depreciation")
    found: dict[str, str] = {}
    for account in sorted(fitting, key=lambda account: (-uses.get(account, 0), account)):
        purpose = fitting[account]
        if purpose in _SCHEDULED or (purpose in _SOLE and purpose not in found.values()):
            found[account] = purpose
    return found


def fixed_assets(accounts: pl.DataFrame) -> list[str]:
    return [account for account, purpose in _fitting(accounts).items() if purpose in ("capital", "property")]


def _fitting(accounts: pl.DataFrame) -> dict[str, str]:
    numbered, found = numbered_purposes(accounts.select("account", "type", "role").rows()), {}
    for account, name, kind in accounts.filter(pl.col("role").is_null()).select("account", "name", "type").rows():
        for purpose, rule in _rules().items():
            if rule["type"] == kind and (
                numbered.get(account) == purpose or re.search(rule["words"], spelled_out(name))
            ):
                found[account] = purpose
                break
    return found


def _written_down(accounts: pl.DataFrame, year: pl.DataFrame, fitting: dict[str, str]) -> list[str]:
    """The assets that are credited in a voucher with only a depreciation expense."""
    account, cents = pl.col("account"), pl.col("amount_cents")
    is_charge = account.is_in([key for key, purpose in fitting.items() if purpose == "write_off"]) & (cents > 0)
    vouchers = year.join(year.filter(is_charge), on="voucher", how="semi")
    credited = vouchers.filter(account.n_unique().over("voucher") == 2, cents < 0)["account"]
    assets = accounts.filter(pl.col("role").is_null(), type="asset")["account"]
    return [key for key in set(credited) & set(assets) if fitting.get(key) != "prepayment"]


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads(files("faults").joinpath("data/accounts.toml").read_text("utf-8"))
