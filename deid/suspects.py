"""Ordinary words and small numbers that go all the same, because they stand as part of a name or an address does."""

import polars as pl

from books.tables import Language
from deid.traits import after, before, beside

_NAME_WORDS = 4  # How far a name reaches from the word that gives it away.
_c = pl.col
_denied, _word, _term, _grammar = _c("denied"), _c("word"), _c("term"), _c("grammar")
_content = _word & ~_grammar & ~_c("month") & ~_c("named")
_everyday = _content & ~_term
_plain = _word & ~_c("capitalised")


def named_like_somebody(language: Language, accounts: bool) -> pl.Expr:
    """Names that show by their form alone. Capitals say nothing in an account's name, or of a German noun."""
    if accounts:
        return _street()
    return _street() | _firm() | _payee() | _bare_clause() | _shouted() | (pl.lit(language != "de") & _proper_noun())


def rest_of_a_denial() -> pl.Expr:
    """What touches a denied piece may be the rest of it: Station in "12 Station Xyz", or the day of a birth date."""
    number, unknown = _denied & _c("numeric"), _denied & _word
    opens_a_sentence = _grammar & ~_c("in_title") & before(_word) & ~after(unknown, "in_name")
    could_name = ~_term & (~_c("long") | _c("firm_ending") | _c("firm_opening"))
    name_like = _word & ((_c("capitalised") & could_name & ~opens_a_sentence) | _c("guarded") | _c("month"))
    name_like |= _word & ~_c("alone")
    # "To" and "In" are names too, where a sentence has no use for them.
    dangling = _grammar & before(unknown, "in_clause") & ~after(~_c("end") & ~_c("preposition"), "in_number")
    stranded = _grammar & after(unknown, "in_name") & ~before(_word & ~_c("preposition"), "in_clause")
    stranded &= _c("particle")
    in_a_name = _word & ~_grammar & ~_c("verb") & ~(_c("head") & ~_c("firm_ending"))
    return (
        (name_like & ~_c("preposition") & beside(unknown, "in_name"))
        # Where a name is in lower case, capitals cannot show how far it reaches.
        | (
            _everyday
            & could_name
            & ~_c("verb")
            & beside(unknown & _plain & (~_c("listed") | _c("guarded")), "in_title")
        )
        | (_grammar & ~_c("preposition") & before(unknown, "in_name") & after(unknown, "in_name"))
        | dangling
        | stranded
        | _backwards(unknown & _c("legal_form"), in_a_name)
        | _backwards(unknown & _c("street"), _word & ~_grammar, words=2)
        | _forwards(unknown & _c("title"), _word & (~_grammar | _c("guarded")) & ~_c("preposition"))
        | (_c("month") & beside(number, "in_date") & ~after(_c("year") & ~_denied, "in_date") & _c("named_month"))
        | (_c("month") & before(number & _c("small"), "in_date"))
        | (_c("month") & after(number & _c("group"), "in_date"))
        | (_c("small") & beside(_denied, "in_date") & ~(_c("year") & before(_c("month") & ~_denied, "in_date")))
        | (_c("day_and_month") & beside(_denied, "in_date"))
        | (_c("numeric") & before(number, "in_number") & after(number, "in_number"))
    )


def _proper_noun() -> pl.Expr:
    """Capitals in the middle of a sentence: "lunch at Sound Stage", "paid to NEXT", or "phone Bill"."""
    capitalised = _word & _c("capitalised")
    naming = capitalised & (_everyday | _c("firm_word"))
    in_a_run = beside(capitalised & ~_grammar & ~_c("verb"), "in_title") & (
        _plain & (~_grammar | _c("preposition"))
    ).any().over("text")
    led = before(_plain & _c("preposition"), "in_clause") & _everyday & ~_c("initials")
    unlisted = ~_c("alone") & _c("titled") & before(_plain, "in_clause")
    borne = _c("guarded") & _c("titled")
    person = borne & (before(_plain & _c("preposition"), "in_clause") | beside(borne & ~_term, "in_clause"))
    person |= borne & ~_term & beside(borne, "in_clause")
    return (naming & (unlisted | (~_c("phrased") & (led | (in_a_run & _c("titled")))))) | (person & ~_c("head"))


def _shouted() -> pl.Expr:
    """Words in capitals in a text that is not, as a bank or a customer list writes a name: "Refund, TAPE MEASURE"."""
    shouted = _word & _c("capitalised") & ~_c("titled") & ~_c("phrased") & ~_c("named")
    naming = shouted & (_everyday | _c("firm_word") | (_grammar & beside(shouted, "hyphen")))
    in_a_run = (naming & beside(shouted & ~_grammar, "in_title")) | (shouted & ~_grammar & beside(naming, "in_title"))
    return in_a_run & (_plain | _c("titled")).any().over("text")


def _firm() -> pl.Expr:
    """Words put together as firms put them, in any case: "national office supplies", "card factory", "the range"."""
    free = _content & ~_c("phrased")
    naming = free & ~_c("verb") & ~(_c("head") & ~_c("firm_ending") & ~after(_c("firm_ending") & ~_term, "in_title"))
    # "Catering equipment" is a kind of spending, and "catering solutions" a firm.
    spending = _term & ~_c("firm_word") & before(_term)
    ending = free & _c("firm_ending") & before(naming, "in_title") & ~spending
    opening = free & _c("firm_opening") & after(naming, "in_title")
    # "AS" is a legal form where it is not the word "as".
    form = (
        _c("legal_form") & _grammar & _c("capitalised") & ~_c("titled") & before(_content & _c("titled"), "in_clause")
    )
    return ending | _backwards(ending, naming) | opening | _forwards(opening, naming) | form


def _payee() -> pl.Expr:
    """Everyday words that stand where a payee does: "payment to sound stage", "lunch at the range"."""
    paying = _c("preposition") & before(_c("verb") | _c("label"), "in_clause") & _c("lower").is_in(["to", "from"])
    leads = paying | (_c("lower") == "at")
    article = _c("lower") == "the"
    words = _content & ~_c("phrased")
    before_a_verb = words & after(_grammar & ~_c("preposition") & (_c("lower") != "and"), "in_clause")
    subject = after(before_a_verb | (words & after(before_a_verb, "in_clause")), "in_clause")  # "The laptop was ..."
    leads |= article & (before(leads, "in_clause") | ~(before(_word & ~_term, "in_clause") | subject))
    run = _forwards(leads, words)
    styled = before(article & leads, "in_clause") & words & after(words, "in_title")  # "The Cleaning Service"
    return run & (_everyday | styled | beside((run & _everyday) | styled, "in_title"))


def _bare_clause() -> pl.Expr:
    """A few everyday words on their own that name nothing bought or done."""
    clause = (_c("breaks") | _c("end").shift(1, fill_value=True)).cum_sum()
    telling = _term | _c("thing") | _c("verb") | _c("month") | _c("phrased") | _c("named") | _c("numeric")
    # A telling word outweighs any clause that is short enough.
    weight = (_word.cast(pl.Int32) + telling.cast(pl.Int32) * (_NAME_WORDS + 1)).sum().over(clause)
    return _content & weight.is_between(2, _NAME_WORDS)


def _street() -> pl.Expr:
    """A house number, and a word such as "Place" or "Drive" that is otherwise harmless."""
    numbered = _word & ~_grammar & before(_c("numeric") & ~_c("amount") & ~_c("date"), "in_date")
    in_address = numbered | (_content & before(numbered, "in_clause"))
    named = _content & _c("titled") & after(_c("titled"), "in_clause")
    return _c("street") & ~_c("phrased") & before(in_address | named, "in_clause")


def _backwards(anchor: pl.Expr, through: pl.Expr, words: int = _NAME_WORDS) -> pl.Expr:
    reached = through & after(anchor, "in_name")
    return reached | _backwards(reached, through, words - 1) if words > 1 else reached


def _forwards(anchor: pl.Expr, through: pl.Expr, words: int = _NAME_WORDS - 1) -> pl.Expr:
    reached = through & before(anchor, "in_name")
    return reached | _forwards(reached, through, words - 1) if words > 1 else reached
