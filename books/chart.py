"""An account's type and role, inferred from its name. `operator.toml` has the last word."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict

from books.tables import AccountType, Role


class Classification(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    type: AccountType
    role: Role | None = None
    sensitive: bool | None = None  # Left unset, payroll accounts are.


def classify(account: str, declared: Mapping[str, AccountType] | None = None) -> Classification:
    """`declared` holds the types that an export states; sub-accounts inherit them."""
    parts = account.split(":")
    ancestors = (":".join(parts[:depth]) for depth in range(len(parts), 0, -1))
    kind = next((declared[name] for name in ancestors if declared and name in declared), None) or _type(account)
    roles = (rule["role"] for rule in _rules()["roles"] if kind in rule["types"] and _has(rule["words"], account))
    return Classification(type=kind, role=next(roles, None))


def _type(account: str) -> Any:
    rules, root = _rules(), account.split(":")[0]
    by_root = (kind for kind, words in rules["roots"].items() if _has(f"^({words})$", root))
    by_words = (rule["type"] for rule in rules["types"] if _has(rule["words"], account))
    numbered = re.match(r"[0-9]{3}", account)
    by_number = (kind for kind, digits in rules["first_digits"].items() if numbered and account[0] in digits)
    return next(by_root, None) or next(by_words, None) or next(by_number, "unclassified")


def _has(words: str, name: str) -> bool:
    spaced = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return bool(re.search(rf"\b(?:{words})\b", re.sub(r"^[0-9 ]+ (?=[^0-9 ])", "", spaced)))


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads(files("books").joinpath("data/accounts.toml").read_text("utf-8"))
