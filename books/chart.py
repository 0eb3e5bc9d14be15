"""An account's type and role, from what its file states, its number and its name. `operator.toml` has the last word."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict

from books.tables import AccountType, Role

_SECTIONS = {"balance": ("asset", "liability", "equity"), "result": ("income", "expense")}
_QUALIFIER = re.compile(r"\s-|-\s|[\N{EN DASH}\N{EM DASH}(]")
_AGREEING = 0.9


class Classification(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str | None = None  # Where the account's key is only a number.
    type: AccountType
    role: Role | None = None
    guessed: bool | None = None  # Whether the type comes from how the account moves.
    sensitive: bool | None = None  # Left unset, payroll accounts are.
    statements: list[str] | None = None  # The bank's numbers for this account, as its statements give them.


@dataclass(frozen=True)
class AccountFacts:
    """What the exports say about one account."""

    name: str | None = None
    type: str | None = None  # An account type, or a key of _SECTIONS.
    role: str | None = None
    code: str | None = None
    mostly_credited: bool = False
    balance_cents: int = 0
    moves_like: str | None = None  # A type, and perhaps a role; see movement.py.


def classify(
    account: str, facts: AccountFacts | None = None, chart: str | None = "us", language: str = "en"
) -> Classification:
    facts = facts or AccountFacts()
    label = facts.name or account
    named, is_weak = _by_name(label, language)
    is_sold = is_weak and named == "expense" and facts.mostly_credited
    is_bought = is_weak and named == "income" and facts.moves_like == "expense"
    if is_sold or is_bought:
        named = "income" if is_sold else "expense"
    if re.match("[BW][A-Z][a-z]", facts.code or ""):
        chart = "rgs"
    number = (facts.code or "") if chart == "rgs" else _number(account, facts)
    numbered, is_loose = _by_number(chart, "types", number), _charts().get(chart or "", {}).get("loose", False)
    guesses = [named, numbered] if is_loose and not is_weak else [numbered, named]
    if section := _SECTIONS.get(facts.type or ""):
        by_balance = section[(facts.balance_cents < 0) == ("asset" in section)]
        guesses = [guess for guess in [*guesses, by_balance] if guess in section]
    kind: Any = next(filter(None, [None if section else facts.type, *guesses]), None)
    is_guess = (is_sold or is_bought) and not facts.type and not numbered
    moved_role = None
    if not kind:
        kind, _, moved_role = (facts.moves_like or "unclassified").partition(" ")
        is_guess = bool(facts.moves_like)

    by_name = _role(label, kind)
    head = _parts(label)[0]
    if by_name == "cash" and _typed(head, language)[0] and _role(head, kind) != "cash":
        by_name = None  # The bank in "Equipment - Bank Street" is only a qualifier.
    by_number = _by_number(chart, "roles", number) if kind == numbered else None
    if numbered and not is_loose:
        role: Any = by_number or (by_name if len(number) < 3 or kind != numbered else None)
    else:
        role = by_name or (by_number if not named else None)
    role = facts.role or role or moved_role or None
    name = facts.name if facts.name != account else None
    return Classification(name=name, type=kind, role=role, guessed=is_guess or None)


def best_chart(accounts: Mapping[str, AccountFacts], language: str, currency: str, stated: str | None) -> str | None:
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


def is_off_chart(account: str, facts: AccountFacts, chart: str | None) -> bool:
    """Whether its number is outside the classes of a chart that prescribes them, as class 9 is in BAS."""
    number = _number(account, facts)
    return bool(chart and number and not _charts()[chart].get("loose") and not _by_number(chart, "types", number))


def numbered_purposes(accounts: Sequence[tuple[str, str, str | None]]) -> dict[str, str]:
    """What the national chart keeps each account for. The accounts' types and roles show which chart it is."""
    rows = [(key, number, kind, role) for key, kind, role in accounts if (number := _number(key, AccountFacts()))]

    def agreement(chart: str) -> tuple[int, int]:
        types = sum(_by_number(chart, "types", number) == kind for _, number, kind, _ in rows)
        return types, sum(_by_number(chart, "roles", number) == role for _, number, _, role in rows if role)

    scores = {chart: agreement(chart) for chart in _charts()}
    types, roles = best = max(scores.values())
    if not roles or types < _AGREEING * len(rows):
        return {}
    charts = [chart for chart, score in scores.items() if score == best]
    # Where charts fit equally well, only what they all say counts.
    meanings = {key: {_by_number(chart, "purposes", number) or "" for chart in charts} for key, number, *_ in rows}
    return {key: min(found) for key, found in meanings.items() if len(found) == 1 and min(found)}


def spelled_out(name: str) -> str:
    """A name's words in lower case, with English abbreviations written in full."""
    return _in_full(_spaced(name))


def chart_title(chart: str) -> str:
    return str(_charts()[chart]["title"])


def declared_class(stated: str) -> tuple[str | None, str | None]:
    """The type and role that a program means by its own name for a type, such as "Other Current Assets"."""
    key = re.sub("[^a-z]", "", stated.lower())
    meaning = next((meaning for meaning, names in _rules()["declared"].items() if re.fullmatch(names, key)), "")
    kind, _, role = meaning.partition(" ")
    return kind or None, role or None


def _number(account: str, facts: AccountFacts) -> str:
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
        (kind for kind, words in _rules()["roots"].items() if _has(f"^({words})$", _spaced(label.split(":")[0]))), None
    ):
        return root, False
    head, *qualifiers = _parts(label)
    whole = _typed(label, language)
    if not qualifiers:
        return whole
    if deciding := [part for part in qualifiers if _has(f"^({_rules()['deciding']})$", spelled_out(part))]:
        return whole if whole[0] else _typed(deciding[0], language)
    kind, is_weak = _typed(head, language)
    if not kind:
        return whole[0], bool(whole[0])
    if (kind, is_weak) == ("asset", True) and "expense" in (_typed(part, language)[0] for part in qualifiers):
        return "expense", True  # What a thing costs to run, as in "Truck - Fuel".
    return kind, is_weak


def _parts(label: str) -> list[str]:
    """The head of a name such as "6100 - Rent - Unit 4", and then its qualifiers."""
    return [part for part in _QUALIFIER.split(label[:300]) if re.search(r"[^\W\d]", part)] or [label]


def _typed(text: str, language: str) -> tuple[str | None, bool]:
    own = [rule for rule in _rules()["types"] if rule.get("language") == language]
    english = [rule for rule in _rules()["types"] if "language" not in rule]
    readings = (own, _spaced(text)), (english, spelled_out(text))
    fitting = (rule for rules, words in readings for rule in rules if _has(rule["words"], words))
    return next(((rule["type"], rule.get("weak", False)) for rule in fitting), (None, False))


def _role(text: str, kind: str) -> str | None:
    rules = (rule for rule in _rules()["roles"] if kind in rule["types"])
    return next((rule["role"] for rule in rules if _has(rule["words"], spelled_out(text))), None)


def _has(words: str, spaced: str) -> bool:
    return bool(re.search(rf"\b(?:{words})\b", spaced))


@lru_cache(maxsize=65_536)
def _in_full(spaced: str) -> str:
    for full, short in _rules()["abbreviations"].items():
        spaced = re.sub(rf"\b(?:{short})\b", full, spaced)
    return spaced


def _spaced(name: str) -> str:
    spaced = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:300]).lower()))
    return re.sub(r"^[0-9 ]+ (?=[^0-9 ])", "", spaced)


@cache
def _starts(chart: str, what: str) -> dict[str, str]:
    return {start: meaning for meaning, starts in _charts()[chart].get(what, {}).items() for start in starts.split()}


@cache
def _charts() -> dict[str, Any]:
    return tomllib.loads(files("books").joinpath("data/charts.toml").read_text("utf-8"))


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads(files("books").joinpath("data/accounts.toml").read_text("utf-8"))
