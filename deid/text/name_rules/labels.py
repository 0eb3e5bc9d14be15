"""Where the name of an account says whose it is."""

import polars as pl

from deid.text.context import PiecesInOrder
from deid.text.name_rules.payees import several_words


def holders(p: PiecesInOrder, firm: pl.Series, *, german: bool) -> pl.Series:
    """`firm` are the words that are put together as a firm's name is. In a bare title that alone means nothing."""
    aside = (p["aside"] & p.before(~p["end"])) | p.before(p["lower"].is_in(["to", "from"]), "in_clause")
    # The first level below "Expenses" is a kind of spending, as a name without a parent is.
    below = p["colon"] & ~p.before(p["lower"].is_in(["expense", "expenses"])) & (p.in_clause(p["head"]) == 0)
    first = ~p["end"] & (aside | below)
    found = firm & (first | p.forwards(first, ~p["end"]))
    found |= _held(p, aside | p["colon"]) | (p["named_month"] & ~p.beside(p["numeric"], "in_date"))
    return found if german else found | _bank(p)


def _held(p: PiecesInOrder, qualifies: pl.Series) -> pl.Series:
    """Accounts that are kept for each person or firm: "Tenants:Open Door", "Loan - Business Finance", "Driver Loan"."""
    of_a_party = qualifies & p.before(p["role"] | (p["toward"] & p.before(p["holding"], "in_clause")))
    held = of_a_party | (qualifies & p.before(p["holding"]))
    alone = ~p.after(p["word"] & ~p["holding"], "in_clause")
    surname = p["surname"] & ~p["phrased"] & alone
    person = surname & (of_a_party | (~p["term"] & p.in_text(p["holding"] | p["role"])))
    return person | several_words(p, (held & p["firm_word"]) | of_a_party)


def _bank(p: PiecesInOrder) -> pl.Series:
    """Small banks have ordinary names: "First Community Checking". "Business Checking" has none."""
    kind = p["titled"] & p["lower"].is_in(["bank", "checking", "chequing", "savings", "union"])
    run = p.backwards(kind, p.free)
    naming = run & (p.everyday | (p["firm_word"] & p.beside(run & p["firm_word"], "in_name")))
    return naming | p.backwards(naming, run) | p.forwards(naming, run)
