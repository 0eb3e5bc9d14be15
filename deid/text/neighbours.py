"""What touches a denied piece may be the rest of it: Station in "12 Station Xyz", or the day of a birth date."""

import polars as pl

from deid.text.context import PiecesInOrder


def rest_of_a_denial(p: PiecesInOrder, denied: pl.Series) -> pl.Series:
    unknown = denied & p["word"]
    return _name_words(p, unknown) | _particles(p, unknown) | _marked_names(p, unknown) | _figures(p, denied)


def _name_words(p: PiecesInOrder, unknown: pl.Series) -> pl.Series:
    """A capital or a place in the guarded list makes a word suspect. So does being short, beside a lower-case name."""
    could_name = p["word"] & ~p["term"] & (~p["long"] | p["firm_ending"] | p["firm_opening"])
    opens_a_sentence = p["grammar"] & ~p["in_title"] & p.before(p["word"]) & ~p.after(unknown, "in_name")
    name_like = (could_name & p["capitalised"] & ~opens_a_sentence) | p["guarded"] | p["month"] | ~p["alone"]
    in_lower_case = unknown & p.plain & (~p["listed"] | p["guarded"])
    touches = p.beside(unknown, "in_term") | (~p["term"] & p.beside(unknown, "in_name"))  # "Sales - Xyz" are two.
    return (p["word"] & name_like & ~p["preposition"] & touches) | (
        p.content & could_name & ~p["verb"] & p.beside(in_lower_case, "in_title")
    )


def _particles(p: PiecesInOrder, unknown: pl.Series) -> pl.Series:
    """ "To", "In" and "den" are names or parts of them, where a sentence has no use for them."""
    leads, follows = p.after(unknown, "in_name"), p.before(unknown, "in_name")
    inside = ~p["preposition"] & follows & leads
    dangling = follows & p["in_clause"] & ~p.after(~p["end"] & ~p["preposition"], "in_number")
    stranded = p["particle"] & leads & ~p.before(p["word"] & ~p["preposition"], "in_clause")
    return p["grammar"] & (inside | dangling | stranded)


def _marked_names(p: PiecesInOrder, unknown: pl.Series) -> pl.Series:
    """Even accounting terms go before "Ltd" or "Street", and after "Mrs" or a card processor's star."""
    words = p["word"] & ~p["grammar"]
    joins = p["grammar"] & ~p["preposition"] & p.before(words & p["titled"] & ~p["head"], "in_clause")
    merchant = p["word"] & p.before(unknown, "starred")
    return (
        p.backwards(unknown & p["legal_form"], joins | (words & ~p["verb"] & (~p["head"] | p["firm_ending"])))
        | merchant
        | p.forwards(merchant, words)
        | p.backwards(unknown & p["street"], words, words=2)
        | p.forwards(unknown & p["title"], (words | p["guarded"]) & ~p["preposition"])
    )


def _figures(p: PiecesInOrder, denied: pl.Series) -> pl.Series:
    """House numbers, the groups of a phone number, and the day and month of a date whose year went."""
    number, touches = denied & p["numeric"], p.beside(denied, "in_date")
    of_a_date = p.before(number & p["small"], "in_date") | p.after(number & p["group"], "in_date")
    year_of_a_month = p["year"] & p.before(p["month"] & ~denied, "in_date")
    street_named_as_a_party = p.backwards(denied & p["word"], p["named"] & p["word"])
    return (
        (p["month"] & of_a_date)
        | (p["small"] & p.after(street_named_as_a_party, "in_date"))
        | (p["named_month"] & p.beside(number, "in_date") & ~p.after(year_of_a_month & ~denied, "in_date"))
        | (touches & ((p["small"] & ~year_of_a_month) | p["day_and_month"]))
        | (p["numeric"] & p.before(number, "in_number") & p.after(number, "in_number"))
    )
