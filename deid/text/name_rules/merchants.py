"""Firms named with ordinary words, known by a bank's prefix, by a number in the name, or as a brand."""

import polars as pl

from books.vocabulary import FOR
from deid.text.context import PiecesInOrder

_PREFIX_PIECES = 6  # "POS DEBIT CARD PURCHASE 4242 03/15"


def after_a_banks_prefix(p: PiecesInOrder) -> pl.Series:
    """The payee in "POS DEBIT SCREEN DOOR". One accounting term stays there, and so do terms that end as a fee does."""
    filler = p["channel"] | p["channel_word"] | p["verb"] | p["preposition"] | p["numeric"] | p["month"]
    described = (p.plain | p["titled"]) & p.before(p.content & p["listed"] & ~filler, "in_clause")  # "gift card"
    ordinary = p["verb"] | p["grammar"] | p["channel_word"]  # Only a bank writes "PURCHASE", "SO" or "CHECK".
    prefix = p["channel"] & ~described & ~(ordinary & (p.plain | p["titled"]))
    for _ in range(_PREFIX_PIECES):
        prefix |= filler & ~p["lower"].is_in(list(FOR)) & p.before(prefix)
    first = p["word"] & ~prefix & ~p["preposition"] & ~p["named"] & p.before(prefix)
    first &= ~(p.plain & p.before(p["channel"] & p["label"], "in_clause"))  # "card replacement"
    joining = (p["grammar"] & ~p["preposition"]) | (p["small"] & ~p["year"])
    run = first
    for _ in range(_PREFIX_PIECES):
        run |= (p.content | joining) & p.before(run, "in_title")
    words = run & p.content & ~p["never_name"] & ~p["verb"]
    naming = words & ~p["phrased"] & p.everyday
    fee = p.backwards(run & p["never_name"], words)
    naming |= words & ~fee & ~p["phrased"] & p.beside(words | (run & joining & p.beside(words, "in_title")), "in_title")
    return naming | p.backwards(naming, words) | p.forwards(naming, words)


def numbered_name(p: PiecesInOrder) -> pl.Series:
    """A count between or before words in Title Case: "Tools 4 Hire", "48 Hour Laundry"."""
    titled = p["word"] & p["titled"] & ~p["month"] & ~p["named"] & ~p["phrased"] & ~p["currency"]
    count = p["small"] & ~p["year"] & ~p.beside(p["month"], "in_date") & p.after(titled, "in_title")
    opens = titled & ~p["verb"] & ~p["label"] & ~p["preposition"]
    between = count & p.before(opens, "in_title")
    before = count & p.after(p.after(titled, "in_title") & ~p["term"], "in_title")
    number = between | before
    return number | p.after(between, "in_title") | p.forwards(number, titled & ~p["preposition"] & ~p["never_name"])


def brand_word(p: PiecesInOrder, *, accounts: bool) -> pl.Series:
    """A word that is a firm's whole name. It stays in lower case among capitals, and before a word such as "fees"."""
    word = p["brand_word"] & ~p["phrased"] & ~p.after(p["never_name"], "in_title")
    if accounts:
        return word & p["capitalised"] & p.before(p["word"]) & ~p.after(p["word"], "in_clause")
    word &= p.before(p["word"]) | ~p.after(p["preposition"], "in_clause")  # "Total for March"
    return word & (p["capitalised"] | ~p.in_text(p["word"] & p["capitalised"]))
