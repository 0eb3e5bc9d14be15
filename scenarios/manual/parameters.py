"""All that a method may know of the manual."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from random import Random

from faults.months.scopes import round_down
from scenarios.business.records import Account
from scenarios.manual.principles import methods, options_of, principles


@dataclass(frozen=True)
class Manual:
    accounts: Mapping[str, Account]  # By purpose.
    limits: Mapping[str, int]
    figures: Mapping[str, Decimal]
    methods: Mapping[str, str]
    consulted: set[str] = field(default_factory=set, compare=False)  # The names of those that were asked for.

    @classmethod
    def draw(cls, accounts: Mapping[str, Account], unit: int, random: Random) -> "Manual":
        every = principles().values()
        limits = {name: random.choice(units) for each in every for name, units in each.limits.items()}
        return cls(
            accounts,
            {name: round_down(int(unit * units)) for name, units in limits.items()},
            {name: Decimal(random.choice(figures)) for each in every for name, figures in each.figures.items()},
            {name: random.choice(options_of(name)) for name in methods()},
        )

    def account(self, purpose: str) -> Account:
        self.consulted.add(purpose)
        return self.accounts[purpose]

    def limit(self, name: str) -> int:
        self.consulted.add(name)
        return self.limits[name]

    def figure(self, name: str) -> Decimal:
        self.consulted.add(name)
        return self.figures[name]

    def method(self, name: str) -> str:
        self.consulted.add(name)
        return self.methods[name]

    def unread(self) -> "Manual":
        """A copy of which nothing has been asked yet."""
        return replace(self, consulted=set())

    def with_methods(self, chosen: Mapping[str, str]) -> "Manual":
        return replace(self, methods={**self.methods, **chosen}, consulted=set())
