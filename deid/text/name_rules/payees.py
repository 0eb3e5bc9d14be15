"""Where a text says who: the words after "payment to", "Customer:" or "SARL", and those before a shop's number."""

import polars as pl

from deid.text.context import PiecesInOrder


def payees(p: PiecesInOrder) -> pl.Series:
    return _everyday_payee(p) | _terms_as_payee(p) | _announced(p) | _shop(p)


def _everyday_payee(p: PiecesInOrder) -> pl.Series:
    """Everyday words that stand where a payee does: "payment to sound stage", "lunch at the kitchen"."""
    lower, words = p["lower"], p.free
    leads = (lower == "at") | (lower.is_in(["to", "from"]) & p.before(p["verb"] | p["label"], "in_clause"))
    before_a_verb = words & p.after(p["grammar"] & ~p["preposition"] & (lower != "and"), "in_clause")
    subject = p.after(before_a_verb | (words & p.after(before_a_verb, "in_clause")), "in_clause")  # "The desk was ..."
    in_a_sentence = p.before(p["word"] & ~p["term"], "in_clause") | subject
    article = (lower == "the") & (p.before(leads, "in_clause") | ~in_a_sentence)
    run = p.forwards(leads | article, words)
    styled = p.before(article, "in_clause") & p.after(words, "in_title")  # "The Cleaning Service"
    naming = run & (p.everyday | styled)
    return naming | (run & p.beside(naming, "in_title"))


def _terms_as_payee(p: PiecesInOrder) -> pl.Series:
    """Several accounting terms are a name there too: "payment to water service", "Paid Coffee Exchange"."""
    pays = (p["verb"] | p["label"] | p["head"] | p["channel"]) & ~p["booking"]
    leads = p["venue"] | (p["toward"] & p.before(pays, "in_clause"))
    cheque = p["numeric"] & p.before(p["channel"] & p["label"], "in_date")
    may_lead = cheque | (p["lower"] == "paid") | (p["toward"] & p.before(p["numeric"], "in_clause"))
    in_capitals = p["capitalised"] & p.before(may_lead, "in_clause")
    return several_words(p, p.before(leads, "in_clause") | p["at_sign"] | in_capitals)


def _announced(p: PiecesInOrder) -> pl.Series:
    """One word is enough where the text says that a name follows: "Tenant: Cash", "AB Kontor", or a quotation mark."""
    form = p["legal_form"] & p["capitalised"] & ~p["titled"] & ~p.before(p["word"] & ~p["channel"], "in_name")
    first = p.before(p["role"] | p["toward"], "colon") | p.before(form, "in_clause") | p["quoted"]
    first |= p.before(p.shouted & p["initials"], "starred")
    first &= p["capitalised"] & p.content & ~p["verb"] & ~p["never_name"]
    for one, other in ("ta", "co"):  # "t/a" and "c/o"
        first |= p.content & p.before((p["lower"] == other) & p.before(p["lower"] == one, "tight"))
    first |= p.content & p.before(p["trading_as"])
    return first | p.forwards(first, p.content & ~p["never_name"]) | several_words(p, p.before(p["role"], "aside"))


def _shop(p: PiecesInOrder) -> pl.Series:
    """As a statement gives one: "Tax Exchange #12", "TAX EXCHANGE WACO TX", "TAX EXCHANGE DD", "MOTOR FINANCE"."""
    state = p.shouted & p["initials"] & ~p["listed"] & p.after(p["end"], "touching") & p.before(~p["listed"])
    named = several_words(p, p["capitalised"] & ~p.before(~p["end"]))
    marked = named & (p.after(p["numeric"], "numbering") | p.after(p.shouted & p["channel"], "in_clause"))
    found = marked | p.backwards(marked, named) | (named & p.shouted & p.in_text(state))
    return found | several_words(p, p.shouted & p["firm_word"])


def several_words(p: PiecesInOrder, place: pl.Series) -> pl.Series:
    """Two words or more from each place on, unless they end as a kind of spending does, in "fee" or "rent"."""
    first = place & p.nameable & ~p["verb"] & p.after(p.nameable, "in_title")
    run = first | p.forwards(first, p.nameable)
    last = run & ~p.after(run, "in_name") & ~p.spending
    return last | p.backwards(last, run)
