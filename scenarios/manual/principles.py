"""The principles that a manual may state. Each is a TOML file in `principles/`.

    heading = "Prepayments"
    part = "Costs"
    text = "A cost of {prepay_from} or more that covers later months is carried in {prepaid}. {spreading}"

    [limits]
    prepay_from = [1, 2]  # In the business's units. One is drawn.

    [figures]
    notice_days = [30, 60]

    [methods.spreading]
    days = "Spread it over the days of the period."
    months = "Spread it in equal monthly parts."
    unstated = "Spread it as the closed months do."  # With this, the method may be left to be inferred.

A slot is a limit, a figure, a method or an account's purpose. Their names are unique over all principles. `text` may
be a list of wordings.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from importlib.resources import files
from string import Formatter

PARTS = ("Costs", "Income", "Fixed assets", "Stock", "Staff", "Customers", "Bank and loans", "Tax", "Controls")
UNSTATED = "unstated"


@dataclass(frozen=True)
class Principle:
    heading: str
    part: str
    text: str | Sequence[str]
    limits: Mapping[str, Sequence[int | Decimal]] = field(default_factory=dict)
    figures: Mapping[str, Sequence[int | Decimal]] = field(default_factory=dict)
    methods: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def wordings(self) -> Sequence[str]:
        return [self.text] if isinstance(self.text, str) else self.text


def slots_in(text: str) -> list[str]:
    return [slot for _, slot, _, _ in Formatter().parse(text) if slot]


@cache
def principles() -> dict[str, Principle]:
    paths = sorted(files(__package__).joinpath("principles").iterdir(), key=lambda path: path.name)
    loaded = {path.name: tomllib.loads(path.read_text("utf-8"), parse_float=Decimal) for path in paths}
    return {name.removesuffix(".toml"): Principle(**values) for name, values in loaded.items()}


@cache
def methods() -> dict[str, Mapping[str, str]]:
    """The sentence for each option of each method."""
    return {name: options for principle in principles().values() for name, options in principle.methods.items()}


def options_of(method: str) -> list[str]:
    return [option for option in methods()[method] if option != UNSTATED]
