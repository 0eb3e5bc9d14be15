"""`operator.toml`: what tieout inferred about one business, for its user to correct."""

import datetime
import re
import tomllib
import uuid
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

import polars as pl
import tomlkit
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError, field_validator
from pydantic_core import ErrorDetails

from books.chart import Classification
from books.dates import month_bounds
from books.export import SourceFile, TableKind
from books.mapping import Declared, LinkedName, check_declared
from books.money import DECIMALS
from books.problems import BadInput, Problem
from books.readers.tabular.presets import check_fields
from books.tables import ACCOUNTS, Language, schema


class Operator(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format_version: Literal[1]
    name: str
    consent: str = ""
    consent_scope: list[Literal["train", "eval"]] = ["train", "eval"]
    consent_expires: datetime.date | None = None
    months_per_tranche: PositiveInt | None = None
    synthetic: bool = False
    split: Literal["train", "eval"] = "train"
    currency: str
    language: Language = "en"
    closed_through: datetime.date | None = None
    other_names: list[str] = []
    identities: list[str] = []
    aliases: dict[str, str] = {}  # Another spelling of a party, and the name whose token it takes.
    words: list[str] = []  # Harmless words that the vocabulary lacks.
    pool_parties: bool = False  # Whether the parties on sensitive accounts share one token.
    columns: dict[TableKind, dict[str, str]] = {}  # The header of each field, for tables that no preset fits.
    linked: dict[LinkedName, Declared] = {}
    accounts: dict[str, Classification] = {}

    @field_validator("currency")
    @classmethod
    def _known_currency(cls, code: str) -> str:
        if code.upper() not in DECIMALS:
            raise ValueError("not an ISO 4217 currency code")
        return code.upper()

    @field_validator("closed_through", mode="before")
    @classmethod
    def _month_or_day(cls, value: object) -> object:
        if value is None or isinstance(value, datetime.date):
            return value
        if isinstance(value, str) and (month := re.fullmatch(r"([0-9]{4})[-/](0?[1-9]|1[0-2])", value.strip())):
            return month_bounds(f"{month[1]}-{month[2]:0>2}")[1]
        if isinstance(value, str) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
            return value
        raise ValueError('give a month such as "2025-11"')

    @field_validator("columns")
    @classmethod
    def _known_fields(cls, maps: dict[TableKind, dict[str, str]]) -> dict[TableKind, dict[str, str]]:
        for kind, columns in maps.items():
            check_fields(kind, columns)
        return maps

    @field_validator("linked")
    @classmethod
    def _whole_maps(cls, linked: dict[LinkedName, Declared]) -> dict[LinkedName, Declared]:
        for table, declared in linked.items():
            check_declared(table, declared)
        return linked

    @field_validator("accounts")
    @classmethod
    def _tied_once(cls, accounts: dict[str, Classification]) -> dict[str, Classification]:
        tied = [number for account in accounts.values() for number in set(account.statements or ())]
        if len(tied) > len(set(tied)):
            raise ValueError("one bank account stands under `statements` of two accounts")
        return accounts

    @property
    def ties(self) -> dict[str, str]:
        """The ledger account of each bank account."""
        return {number: key for key, account in self.accounts.items() for number in account.statements or ()}

    @property
    def unconfirmed(self) -> list[str]:
        """The accounts whose type is a guess that could move the result. Money that goes both ways is surely cash."""
        return [key for key, account in self.accounts.items() if account.guessed and account.role != "cash"]

    @property
    def listed_names(self) -> list[str]:
        return [self.name, *self.other_names, *self.identities]

    def chart(self) -> pl.DataFrame:
        rows = [
            (key, account.name or key, account.type, account.role) for key, account in sorted(self.accounts.items())
        ]
        return pl.DataFrame(rows, schema(ACCOUNTS), orient="row")

    def closed(self, months: list[str]) -> list[str]:
        """Those of the books' months, given in order, that tasks may come from."""
        if self.closed_through is None:
            return months[:-1]
        return [month for month in months if month_bounds(month)[1] <= self.closed_through]


def read_operator(path: Path) -> Operator:
    source = SourceFile(path)
    try:
        return _parsed(source.text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line ([0-9]+)", str(error))  # The message itself may quote a name.
        raise source.refuse("this is not valid TOML", int(line[1]) if line else None, str(error)) from None
    except ValidationError as error:
        raise BadInput([_problem(source, details) for details in error.errors()]) from None


@lru_cache(maxsize=1024)
def _parsed(text: str) -> Operator:
    return Operator.model_validate(tomllib.loads(text))


def _problem(source: SourceFile, details: ErrorDetails) -> Problem:
    """Points at the line instead of naming the key, since an account's key may hold a name."""
    place = [str(part) for part in details["loc"]]
    key = place[1] if place[0] == "accounts" and len(place) > 1 else place[0]
    starts = re.compile(rf"\s*[\"']?{re.escape(key)}[\"']?\s*=")
    line = next((number for number, text in enumerate(source.text.split("\n"), 1) if starts.match(text)), None)
    cause = f"{place[0] if place[0] in Operator.model_fields else 'unknown setting'}: {details['msg']}"
    if key != place[0] and key in Operator.model_fields:
        cause = f"{key} belongs above [accounts]"
    return Problem(str(source.path), line, None, cause, ".".join(place))


def render_operator(path: Path, settings: Mapping[str, object], accounts: Mapping[str, Classification]) -> str:
    """The file at `path`, or a new one, with these settings and further accounts. The user's comments stay."""
    text = SourceFile(path).text if path.exists() else files("books").joinpath("data/operator.toml").read_text("utf-8")
    for name in settings.keys() - tomllib.loads(text).keys():  # A setting takes the place of its example.
        text = re.sub(rf"(?m)^# {name} = .*$", f"{name} = 0", text, count=1)
    document = tomlkit.parse(text)
    for name, value in settings.items():
        document[name] = _inline(value)
    table = document.setdefault("accounts", tomlkit.table())
    added, has_header = [], re.search(r"(?m)^\[accounts\]", text)
    for name, account in sorted(accounts.items()):
        entry = _inline(account.model_dump(exclude_none=True))
        if name in table or not has_header:
            table[name] = entry
        else:
            added.append(tomlkit.dumps({name: entry}))
    if not added:
        return tomlkit.dumps(document)
    # tomlkit takes minutes to add thousands of keys to a table, so it only finds their place.
    place = f"{(marker := uuid.uuid4().hex)} = 0\n"
    table[marker] = 0
    return tomlkit.dumps(document).replace(place, "".join(added))


def _inline(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(item) for name, item in value.items()})
    return table
