"""Invoice lines that fit a trade and call for no treatment: no service period, and nothing that lasts."""

from itertools import pairwise
from random import Random

from books.tables import Language
from scenarios.business.business import Business
from scenarios.papers.document import Item
from scenarios.papers.phrases import Phrases
from scenarios.papers.text import Text, money, number, text

PHRASES = Phrases.beside(__file__)
_COUNTED = ("supplies", "goods", "meals", "shipping", "marketing")  # Sold by the piece.
_TIMED = ("professional", "contractors", "repairs", "sales")  # Sold by the hour.
_MOST_ITEMS = {"supplies": 5, "goods": 6, "meals": 3, "professional": 3, "contractors": 3, "repairs": 3, "sales": 3}


def description(trade: str, language: Language, random: Random) -> Text:
    return text(random.choice(PHRASES.table[trade][language]))


def items(trade: str, cents: int, business: Business, random: Random) -> tuple[Item, ...]:
    """All but the last have a quantity and a price, where the trade has them. The last takes what is left."""
    wordings, step = PHRASES.table[trade][business.locale.language], business.smallest // 20
    count = min(random.randint(1, _MOST_ITEMS.get(trade, 2)), len(wordings), 1 + cents // (8 * step))
    cuts = [0, *(int(cents * (n + random.uniform(-0.3, 0.3)) / count) for n in range(1, count)), cents]
    listed, left = [], cents
    for wording, (low, high) in zip(random.sample(wordings, count), pairwise(cuts), strict=True):
        quantity, price = _priced(trade, left if high == cents else high - low, step, random, is_exact=high == cents)
        left -= quantity * price
        counted = (number(quantity), money(price)) if quantity > 1 else ()
        listed.append(Item(text(wording), money(quantity * price), *counted))
    return tuple(listed)


def _priced(trade: str, cents: int, step: int, random: Random, *, is_exact: bool) -> tuple[int, int]:
    """`step` is about a dollar."""
    if trade not in (*_COUNTED, *_TIMED):
        return 1, cents
    usual = step * (random.randint(45, 140) if trade in _TIMED else random.randint(4, 40))
    quantity = max(cents // usual, 1)
    if is_exact:
        quantity = next((n for n in range(quantity, quantity // 2, -1) if not cents % n), 1)
        return quantity, cents // quantity
    price = cents // quantity
    return quantity, price - price % (step if trade in _TIMED else 5) or price
