"""An account's type and role, from what its file states, its number and its name. `operator.toml` has the last word."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict

from books.tables import AccountType, Role

_SECTIONS = {"balance": ("asset", "liability", "equity"), "result": ("income", "expense")}


class Classification(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str | None = None  # Where the account's key is only a number.
    type: AccountType
    role: Role | None = None
    sensitive: bool | None = None  # Left unset, payroll accounts are.
    statements: list[str] | None = None  # The bank's numbers for this account, as its statements give them.


@dataclass(frozen=True)
class Facts:
    """What the exports say about one account."""

    name: str | None = None
    type: str | None = None  # An account type, or a key of _SECTIONS.
    role: str | None = None
    code: str | None = None
    mostly_credited: bool = False
    balance_cents: int = 0


def classify(
    account: str, facts: Facts | None = None, chart: str | None = "us", language: str = "en"
) -> Classification:
    facts = facts or Facts()
    label = facts.name or account
    named, is_weak = _by_name(label, language)
    if is_weak and named == "expense" and facts.mostly_credited:
        named = "income"
    if re.match("[BW][A-Z][a-z]", facts.code or ""):
        chart = "rgs"
    number = (facts.code or "") if chart == "rgs" else _number(account, facts)
    numbered, is_loose = _by_number(chart, "types", number), _charts().get(chart or "", {}).get("loose", False)
    guesses = [named, numbered] if is_loose and not is_weak else [numbered, named]
    if section := _SECTIONS.get(facts.type or ""):
        by_balance = section[(facts.balance_cents < 0) == ("asset" in section)]
        guesses = [guess for guess in [*guesses, by_balance] if guess in section]
    kind: Any = next(filter(None, [None if section else facts.type, *guesses]), "unclassified")

    rules = (rule for rule in _rules()["roles"] if kind in rule["types"])
    by_name: Any = next((rule["role"] for rule in rules if _has(rule["words"], label)), None)
    by_number = _by_number(chart, "roles", number) if kind == numbered else None
    if numbered and not is_loose:
        role: Any = by_number or (by_name if len(number) < 3 or kind != numbered else None)
    else:
        role = by_name or (by_number if not named else None)
    stated_role: Any = facts.role
    return Classification(name=facts.name if facts.name != account else None, type=kind, role=stated_role or role)


def best_chart(accounts: Mapping[str, Facts], language: str, currency: str, stated: str | None) -> str | None:
    """The national chart that agrees best with the accounts, if any does. `stated` may be the start of its key."""

    def agreement(chart: str) -> int:
        score, is_loose = 0, _charts()[chart].get("loose")
        for account, facts in accounts.items():
            if not (kind := _by_number(chart, "types", _number(account, facts))):
                continue
            named, is_weak = _by_name(facts.name or account, language)
            is_excused = is_loose and (is_weak or {named, kind} == {"income", "expense"})
            if named and (named == kind or not is_excused):
                score += (1 if is_weak else 3) * (1 if named == kind else -1)
            if facts.balance_cents:
                score += 1 if (facts.balance_cents > 0) == (kind in ("asset", "expense")) else -1
        return score

    if not any(_number(account, facts) for account, facts in accounts.items()):
        return None
    if stated:
        return max((key for key in _charts() if key.startswith(stated)), key=agreement)
    by_currency = [key for key, chart in _charts().items() if currency in chart.get("currencies", ())]
    by_language = [key for key, chart in _charts().items() if language in chart.get("languages", ())]
    # Bare numbers show no language, so any chart may be theirs.
    is_bare = not any(re.search(r"[^\W\d]", facts.name or account) for account, facts in accounts.items())
    others = [
        key
        for key, chart in _charts().items()
        if is_bare and (currency, language) == ("EUR", "en") and "languages" in chart
    ]
    best = max([*by_currency, *by_language, *others], key=agreement)
    return best if is_bare or agreement(best) >= 0 else None


def chart_title(chart: str) -> str:
    return str(_charts()[chart]["title"])


def declared_class(stated: str) -> tuple[str | None, str | None]:
    """The type and role that a program means by its own name for a type, such as "Other Current Assets"."""
    key = re.sub("[^a-z]", "", stated.lower())
    meaning = next((meaning for meaning, names in _rules()["declared"].items() if re.fullmatch(names, key)), "")
    kind, _, role = meaning.partition(" ")
    return kind or None, role or None


def _number(account: str, facts: Facts) -> str:
    number = re.match("[0-9]{2,}", facts.code or "") or re.match("[0-9]{3,}", account)
    return number[0] if number else ""


def _by_number(chart: str | None, what: str, number: str) -> str | None:
    starts = _starts(chart, what) if chart else {}
    return next(
        (starts[number[:length]] for length in range(min(len(number), 12), 0, -1) if number[:length] in starts), None
    )


@lru_cache(maxsize=65_536)
def _by_name(label: str, language: str) -> tuple[str | None, bool]:
    """The type, and whether the rule that gave it is weak."""
    if label.isdecimal():
        return None, False
    if root := next(
        (kind for kind, words in _rules()["roots"].items() if _has(f"^({words})$", label.split(":")[0])), None
    ):
        return root, False
    own = [rule for rule in _rules()["types"] if rule.get("language") == language]
    english = [rule for rule in _rules()["types"] if "language" not in rule]
    return next(((r["type"], r.get("weak", False)) for r in own + english if _has(r["words"], label)), (None, False))


def _has(words: str, name: str) -> bool:
    spaced = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:300]).lower()))
    return bool(re.search(rf"\b(?:{words})\b", re.sub(r"^[0-9 ]+ (?=[^0-9 ])", "", spaced)))


@cache
def _starts(chart: str, what: str) -> dict[str, str]:
    return {start: meaning for meaning, starts in _charts()[chart][what].items() for start in starts.split()}


@cache
def _charts() -> dict[str, Any]:
    return tomllib.loads(files("books").joinpath("data/charts.toml").read_text("utf-8"))


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads(files("books").joinpath("data/accounts.toml").read_text("utf-8"))
