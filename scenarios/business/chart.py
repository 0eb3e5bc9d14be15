"""Finds an account for each purpose in the business's chart, or adds one that is numbered and named like the rest."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import count
from statistics import median_low, mode

from books.tables import Language
from scenarios.business.records import Account

_SALES_CLASS = {"sv": "3", "fr": "7", "no": "3"}  # Where sales stand here, the chart is the national one.
_TRADES = {"bank_fees": "bank"}  # Any other purpose is named as its trade is.


@dataclass(frozen=True)
class Purpose:
    type: str
    names: Mapping[str, str]
    numbers: Mapping[str, str] = field(default_factory=dict)
    role: str | None = None
    use: str = ""


@cache
def purposes() -> dict[str, Purpose]:
    paths = sorted(files(__package__).joinpath("data/accounts").iterdir(), key=lambda path: path.name)
    return {name: Purpose(**it) for path in paths for name, it in tomllib.loads(path.read_text("utf-8")).items()}


def accounts_by_purpose(uses: Counter[Account], language: Language) -> dict[str, Account]:
    """`uses` counts the lines on each of the business's own accounts."""
    own, found = [account for account, _ in uses.most_common()], dict[str, Account]()
    keys = {account.key for account in own}
    for name, purpose in purposes().items():
        trade = _TRADES.get(name, name)
        fitting = (account for account in own if _fits(account, purpose, trade, language))
        if not (account := next((each for each in fitting if each not in found.values()), None)):
            key = _new_key(purpose, own, keys, language)
            account = Account(
                key, purpose.names[language] if key[0].isdigit() else key, purpose.type, purpose.role, trade
            )
            keys.add(key)
        found[name] = account
    return found


def _fits(account: Account, purpose: Purpose, trade: str, language: Language) -> bool:
    if account.type != purpose.type:
        return False
    if purpose.role:
        return account.role == purpose.role and account.trade != "till"
    is_named_so = account.name.rpartition(":")[2].casefold() == purpose.names[language].casefold()
    return is_named_so or (account.is_result and account.trade == trade)


def _new_key(purpose: Purpose, own: Sequence[Account], keys: set[str], language: Language) -> str:
    numbered = [account for account in own if account.key.isdigit()]
    if 2 * len(numbered) > len(own):
        first = _number(purpose, numbered, language)
        return next(key for number in count(int(first)) if (key := str(number).zfill(len(first))) not in keys)
    name, roots = purpose.names[language], [a.key.split(":")[0] for a in own if a.type == purpose.type]
    if roots and all(":" in account.key for account in own if account.type == purpose.type):
        name = f"{mode(roots)}:{name}"
    return next(key for n in count(1) if (key := name if n == 1 else f"{name} {n}") not in keys)


def _number(purpose: Purpose, numbered: Sequence[Account], language: Language) -> str:
    """The national chart's number, or else one among the accounts of its type."""
    width = mode(len(account.key) for account in numbered)
    classes = {account.key[0] for account in numbered if account.type == "income"}
    if language in purpose.numbers and (not classes or _SALES_CLASS[language] in classes):
        return purpose.numbers[language].ljust(width, "0")
    alike = [account.key for account in numbered if account.type == purpose.type and len(account.key) == width]
    return median_low(alike or [account.key for account in numbered])
