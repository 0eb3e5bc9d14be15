"""Words the documents of levels 1 to 3 as a full close does: to fit the account, in the language of the books."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

from books.money import DECIMALS
from books.tables import Language
from faults.evidence.documents import CHARGE
from faults.months.month import Month, Supply
from scenarios.business.trades import is_invoiced, trade_of
from scenarios.matters.goods import PHRASES, SUNDRY, range_of
from scenarios.methods.exchange import WORTH

_LEAST_EQUIPMENT = 25  # dollars


@dataclass(frozen=True)
class Describer:
    language: Language

    def __call__(self, month: Month, account: str, cents: int, random: Random) -> Supply:
        name, trade = _trades(month, self.language)[account]
        currency = month.facts.currency
        dollars = cents / 10 ** DECIMALS[currency] * WORTH.get(currency, 100) / 100
        if not is_invoiced(trade):
            return Supply(CHARGE, is_invoiced=False)
        sold = range_of(trade, name, dollars) or range_of(SUNDRY, name, dollars)
        assert sold
        wordings = PHRASES.table[sold.name][self.language]
        wording = wordings[0] if sold.leads else random.choice(wordings)
        return Supply(wording, may_be_equipment=sold.name.endswith("supplies") and dollars > _LEAST_EQUIPMENT)


def descriptions() -> set[str]:
    """All that a `Describer` can say."""
    return {wording for phrase in PHRASES.table.values() for said in phrase.values() for wording in said}


@lru_cache(maxsize=1)
def _trades(month: Month, language: Language) -> dict[str, tuple[str, str]]:
    """Each account's name and trade."""
    rows = month.frames["accounts"].select("account", "name", "type", "role").rows()
    return {key: (name or key, trade_of(key, name or key, kind, role, language)) for key, name, kind, role in rows}
