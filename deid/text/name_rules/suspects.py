"""Ordinary words that go all the same, because they are put together or placed as a name is."""

import polars as pl

from books.tables import Language
from deid.text.context import NAME_WORDS, PiecesInOrder
from deid.text.name_rules.labels import holders
from deid.text.name_rules.merchants import after_a_banks_prefix, brand_word, numbered_name
from deid.text.name_rules.payees import payees
from deid.text.name_rules.people import surnames


def named_like_somebody(p: PiecesInOrder, language: Language, *, accounts: bool) -> pl.Series:
    """An account's name is a bare title by its nature, and German gives every noun a capital."""
    german = language == "de"
    found = (
        _after_a_legal_form(p) | _lender(p) | _street(p) | surnames(p, german=german) | brand_word(p, accounts=accounts)
    )
    firm = _firm(p) if german else _firm(p) | numbered_name(p) | _institution(p)
    if accounts:
        return found | holders(p, firm, german=german)
    found |= firm | payees(p) | after_a_banks_prefix(p) | _bare_clause(p) | _shouted(p) | _shop_sign(p)
    if german:
        return found | _german_address(p)
    found |= _proper_noun(p) | _person(p)
    return found | _english_address(p) if language == "en" else found


def _after_a_legal_form(p: PiecesInOrder) -> pl.Series:
    """Where the form comes first, any words at all follow it: "SARL A VOTRE ENTRETIEN"."""
    form = p["leading_form"] & ~p["named"] & ~p.before(p["word"] & ~p["listed"], "in_clause")
    first = p["word"] & ~p["named"] & p.before(form, "in_clause")
    return first | p.forwards(first, p["word"] & ~p["named"] & ~p["never_name"], words=NAME_WORDS + 1)


def _lender(p: PiecesInOrder) -> pl.Series:
    """Outside English a bank's name opens with its kind: "Crédit Maritime", but not "Crédit d'impôt"."""
    links = p.forwards(p["lender"], p["name_particle"] | p["article"] | p["letter"], words=2)
    first = p.free & p.everyday & p["capitalised"] & p.before(p["lender"] | links, "in_name")
    return first | p.backwards(first, links | p["lender"])


def _shop_sign(p: PiecesInOrder) -> pl.Series:
    """As shops are called outside English: "LA DROGUERIE", "Pharmacie du Marché"."""
    article = p["article"] & p["capitalised"] & ~p.before(p["word"] & ~p.spending & ~p["channel"], "in_clause")
    trade = p.free & p["firm_opening"] & p["firm_ending"]
    links = p.forwards(trade, p["name_particle"] | p["article"], words=2)
    first = p.free & p["capitalised"] & ~p.spending & p.before(article | links, "in_name")
    name = first | p.forwards(first, p.free & p["capitalised"] & ~p.spending)
    return name | p.backwards(first, links | trade)


def _proper_noun(p: PiecesInOrder) -> pl.Series:
    """Capitals in the middle of a sentence: "lunch at Sound Stage", "paid to DESK", or "phone Bill"."""
    capitalised = p["word"] & p["capitalised"]
    in_a_sentence = p.in_text(p.plain & (~p["grammar"] | p["preposition"]))
    in_a_run = p["titled"] & p.beside(capitalised & ~p["grammar"] & ~p["verb"], "in_title") & in_a_sentence
    in_a_run &= p.before(~p["end"]) | ~p.after(p["named"], "in_clause")  # The capital that opens "Order Quillon toner".
    leads = p.plain & (p["preposition"] | (p["lower"] == "in"))
    led = p.before(leads, "in_clause") & p.everyday & ~p["initials"]
    an_account = p["phrased"] & p.before(p["toward"] & p.before(p["booking"]))  # "Transfer to Petty Cash"
    unlisted = ~p["alone"] & p["titled"] & p.before(p.plain, "in_clause") & ~an_account
    return capitalised & (p.everyday | p["firm_word"]) & (unlisted | (~p["phrased"] & (led | in_a_run)))


def _person(p: PiecesInOrder) -> pl.Series:
    """A word that people bear as a name, written as they write it: "lunch with Cash", "An Do"."""
    borne = p["guarded"] & p["titled"]
    led = p.before(p.plain & p["preposition"], "in_clause")
    paired = p.beside(borne & ~p["term"], "in_clause") | (~p["term"] & p.beside(borne, "in_clause"))
    lone = p["surname"] & p["titled"] & p.everyday & ~p["phrased"] & ~p.beside(p["capitalised"], "in_clause")
    return (borne & ~p["head"] & (led | paired)) | (lone & (p.before(p.plain) | p["aside"]))


def _shouted(p: PiecesInOrder) -> pl.Series:
    """Words in capitals in a text that is not, as a bank or a customer list writes a name: "Refund, TAPE MEASURE"."""
    shouted = p.shouted & ~p["phrased"] & ~p["named"]
    naming = shouted & (p.everyday | p["firm_word"] | (p["grammar"] & p.beside(shouted, "hyphen")))
    other = shouted & ~p["grammar"]
    in_a_run = (naming & p.beside(other, "in_title")) | (other & p.beside(naming, "in_title"))
    return in_a_run & p.in_text(p.plain | p["titled"])


def _firm(p: PiecesInOrder) -> pl.Series:
    """Words put together as firms put them, in any case: "national office supplies", "card factory"."""
    free = p.free
    head = p["head"] & ~p["firm_ending"] & ~p.after(p["firm_ending"] & ~p["term"], "in_title")
    naming = free & ~p["verb"] & ~head
    # "Catering equipment" is a kind of spending, and "catering solutions" a firm.
    spending = p["term"] & ~p["firm_word"] & p.before(p["term"])
    ending = free & p["firm_ending"] & p.before(naming, "in_title") & ~spending
    opening = free & p["firm_opening"] & p.after(naming, "in_title")
    # "AS" is a legal form where it is not the word "as".
    form = p["legal_form"] & p["capitalised"] & ~p["titled"] & p.before(p.content & p["titled"], "in_clause")
    return ending | p.backwards(ending, naming) | opening | p.forwards(opening, naming) | form


def _institution(p: PiecesInOrder) -> pl.Series:
    """Title Case around "of" or "in": "Friends of the Library", "City of Industry", but not "Sale of Assets"."""
    titled, link = p.free & p["titled"], p.plain & p["link"]

    def around(first: pl.Series, last: pl.Series) -> pl.Series:
        links = link & p.before(titled & first, "in_clause")
        links |= p.plain & p["grammar"] & p.before(links, "in_clause")
        last = titled & last & p.before(links, "in_clause")
        return last | (titled & p.after(p.backwards(last, links), "in_clause"))

    styled = p.everyday & (p["firm_ending"] | p["firm_opening"])
    return around(styled, ~p.spending) | around(p.everyday, p.everyday)


def _bare_clause(p: PiecesInOrder) -> pl.Series:
    """A few everyday words on their own that name nothing bought or done."""
    telling = p["term"] | p["thing"] | p["verb"] | p["month"] | p["phrased"] | p["named"] | p["numeric"]
    words = p.in_clause(p["word"])
    return p.content & (p.in_clause(telling) == 0) & (words <= NAME_WORDS) & ((words > 1) | ~p["initials"])


def _street(p: PiecesInOrder) -> pl.Series:
    """A word such as "Place" or "Drive" that is otherwise harmless, after a house number or in capitals."""
    numbered = p["word"] & ~p["grammar"] & p.before(p["numeric"] & ~p["amount"] & ~p["date"], "in_date")
    in_address = numbered | (p.content & p.before(numbered, "in_clause"))
    titled = p.content & p["titled"] & p.after(p["titled"], "in_clause")
    return p["street"] & ~p["phrased"] & p.before(in_address | titled, "in_clause")


def _english_address(p: PiecesInOrder) -> pl.Series:
    """Its street word is often left out: "rent 410 Water". "12 Laptops" and "Invoice 410 Consulting" are none."""
    house = p["house_number"] & ~p["year"] & ~p.before(p["label"] | p["month"] | p["numeric"] | p["titled"], "in_date")
    counted = p["plural"] | p["currency"] | p["verb"] | p.spending
    return p.free & p["titled"] & ~counted & p.before(house, "in_clause")


def _german_address(p: PiecesInOrder) -> pl.Series:
    """A street may be named by a preposition alone: "Am Lager 4", "An der Bahn 3"."""
    opens = p["grammar"] & p["titled"]
    led = p.before(opens | (p["grammar"] & p.before(opens, "in_clause")), "in_clause")
    return p.content & p["titled"] & led & p.after(p["small"] & ~p["year"], "in_clause")
