"""Numbers each fact of a matter, so that it can be followed into the documents and read back from them.

Facts are frozen dataclasses and tuples. Their leaves are values, which a document must show, and records of the ledger.
A numbered value behaves as the plain one does, and whatever is computed from it is plain.
"""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from decimal import Decimal
from typing import Any, TypeVar

from scenarios.business.records import Account, BankLine, Party, Voucher

F = TypeVar("F")
LedgerRecord = Party | Account | Voucher | BankLine


class _Whole(int):
    fact: int


class _Exact(Decimal):
    fact: int


class _Day(datetime.date):
    fact: int


class _Words(str):
    fact: int


def numbered(facts: F, numbers: Iterator[int]) -> F:
    """A fact that another matter shares keeps its number."""

    def leaf(value: Any) -> Any:
        if isinstance(value, LedgerRecord) or number_of(value) is not None:
            return value
        marked = _markable(value)
        marked.fact = next(numbers)
        return marked

    return with_leaves(facts, leaf)


def _markable(value: object) -> _Whole | _Exact | _Day | _Words:
    match value:
        case datetime.date():
            return _Day(value.year, value.month, value.day)
        case Decimal():
            return _Exact(value)
        case str():
            return _Words(value)
        case int() if not isinstance(value, bool):
            return _Whole(value)
    raise TypeError(f"No document can show a {type(value).__name__}. Use a string for a choice.")


def number_of(value: object) -> int | None:
    return getattr(value, "fact", None)


def with_leaves(facts: F, change: Callable[[Any], Any]) -> F:
    if facts is None:
        return facts
    if isinstance(facts, tuple):
        return tuple(with_leaves(part, change) for part in facts)  # type: ignore[return-value]
    if is_dataclass(facts) and not isinstance(facts, type | LedgerRecord):
        return replace(facts, **{each.name: with_leaves(getattr(facts, each.name), change) for each in fields(facts)})
    changed: F = change(facts)
    return changed


def leaves(facts: object, path: str = "facts") -> Iterator[tuple[str, object]]:
    """Each with its path."""
    if isinstance(facts, tuple):
        for index, part in enumerate(facts):
            yield from leaves(part, f"{path}[{index}]")
    elif is_dataclass(facts) and not isinstance(facts, LedgerRecord):
        for each in fields(facts):
            yield from leaves(getattr(facts, each.name), f"{path}.{each.name}")
    elif facts is not None:
        yield path, facts
