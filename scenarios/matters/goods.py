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
_MOST_PIECES = 150
_MOST_ITEMS = {"supplies": 5, "goods": 6, "meals": 3, "professional": 3, "contractors": 3, "repairs": 3, "sales": 3}


def description(trade: str, language: Language, random: Random) -> Text:
    return text(random.choice(PHRASES.table[trade][language]))


def items(trade: str, cents: int, business: Business, random: Random) -> tuple[Item, ...]:
    """In a trade that has quantities and prices, what they leave over is a last line of sundries."""
    language, dollar = business.locale.language, business.smallest // 20
    wordings = PHRASES.table[trade][language]
    count = min(random.randint(1, _MOST_ITEMS.get(trade, 2)), len(wordings), 1 + cents // (8 * dollar))
    cuts = [0, *(int(cents * (n + random.uniform(-0.3, 0.3)) / count) for n in range(1, count)), cents]
    listed, left = [], cents
    for wording, (low, high) in zip(random.sample(wordings, count), pairwise(cuts), strict=True):
        quantity, price = _priced(trade, high - low, dollar, random)
        left -= quantity * price
        counted = (number(quantity), money(price)) if quantity > 1 else ()
        listed.append(Item(text(wording), money(quantity * price), *counted))
    sundries = "disbursements" if trade in _TIMED else "service_charge" if trade == "meals" else "packing"
    return (*listed, *([Item(description(sundries, language, random), money(left))] if left else []))


def _priced(trade: str, cents: int, dollar: int, random: Random) -> tuple[int, int]:
    """A quantity and a price, for the amount or a little less."""
    if trade not in (*_COUNTED, *_TIMED):
        return 1, cents
    usual = dollar * (random.randint(45, 140) if trade in _TIMED else random.randint(4, 18 if trade == "meals" else 60))
    if (quantity := cents // usual) < 2:
        return 1, cents
    if quantity > _MOST_PIECES:
        quantity = random.randrange(20, _MOST_PIECES, 5)
    price = cents // quantity if cents % (quantity * dollar) == 0 else int(cents * 0.97) // quantity
    return quantity, price - price % (dollar if trade in _TIMED else dollar // 20)
