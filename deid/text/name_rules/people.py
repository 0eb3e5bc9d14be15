"""An ordinary word, even an accounting term, is a surname beside an initial or a forename: "J. Rent", "Tavish Rent"."""

import polars as pl

from deid.text.context import PiecesInOrder


def surnames(p: PiecesInOrder, *, german: bool) -> pl.Series:
    """German gives every noun a capital, and shortens "und" to "u."."""
    initial, forename = _initial(p, german), _forename(p)
    word = (p.content | (p["word"] & p["guarded"])) & ~p["preposition"]
    particle = p["grammar"] & p["particle"] & ~p["preposition"] & p.before(initial, "in_person")
    found = (word & p.before(initial, "in_person")) | (p.content & p["titled"] & p.before(particle, "in_clause"))
    word &= ~p["never_name"]
    found |= word & _after_a_forename(p, forename)
    closing = initial & p["dotted"].shift(-1, fill_value=False) & ~p.after(p["capitalised"], "in_person")
    found |= word & p["capitalised"] & p.after(closing & p["capitalised"], "surname_first")  # "Rent, J."
    found |= _borne(p, forename) | _after_particles(p, forename)
    if not german:
        first = p.after(initial, "surname_first") | p.after(forename & p["capitalised"], "surname_first")
        found |= word & p["capitalised"] & ~p["phrased"] & _led(p) & first
    return found | (p.content & p.before(found, "hyphen")) | (initial & p.after(found | initial, "in_person"))


def _initial(p: PiecesInOrder, german: bool) -> pl.Series:
    """A letter that is a word, as "A" is, needs a full stop or a capital in mid-sentence. "R&D" holds none."""
    letter = p["word"] & p["letter"] & ~p["named"]
    dotted = p["dotted"].shift(-1, fill_value=False)
    apart = ~p.before(p["word"] | p["numeric"], "tight") | p.before(letter, "hyphen")
    stressed = p["capitalised"] & _led(p) & p.before(p.plain | p["titled"]) & p.after(p["titled"], "in_clause")
    bare = apart & ~p["phrased"] & (~p["grammar"] | stressed)
    return letter & (bare | (dotted & p["capitalised"] if german else dotted))


def _forename(p: PiecesInOrder) -> pl.Series:
    """Any word that the vocabulary lacks may be one."""
    unknown = p["word"] & ~p["listed"] & ~p["named"] & ~p["phrased"] & ~p["letter"]
    unknown &= p["titled"] | ~p["channel"]  # Dutch banks write "BEA", and Bea is somebody.
    return unknown & ~p["legal_form"] & (~p["named_month"] | _led(p))


def _after_a_forename(p: PiecesInOrder, forename: pl.Series) -> pl.Series:
    """The two are written alike. Where a sentence expects somebody, a long word or one in lower case goes too."""
    led = forename & (_led(p) | p.before(forename & _led(p), "in_clause"))
    alike = p.before(forename & p["titled"], "in_clause") | (~p["titled"] & p.before(forename & ~p.plain, "in_clause"))
    anywhere = p["capitalised"] & alike & ~p["long"] & ~p["phrased"]
    in_lower_case = ~p["long"] & ~p["phrased"] & p.before(led & p.plain, "in_clause")
    return anywhere | in_lower_case | (p["capitalised"] & p.before(led & ~p.plain, "in_clause"))


def _borne(p: PiecesInOrder, forename: pl.Series) -> pl.Series:
    """A word that people do bear as a surname needs less: "Driver, Tavish", "Cash's expenses"."""
    borne = p.free & (p["surname"] | p["guarded"]) & ~p["never_name"]
    alike = (p.plain & p.after(forename & p.plain, "comma")) | (~p.plain & p.after(forename & ~p.plain, "comma"))
    first = borne & alike & ~p.before(p.content & ~p["verb"], "in_clause")
    return first | (borne & p["surname"] & p["capitalised"] & p.after(p["possessive"], "touching"))


def _after_particles(p: PiecesInOrder, forename: pl.Series) -> pl.Series:
    """ "Tavish de Huur", "Tavish de la Banque"."""
    particles = p.forwards(forename & p["titled"], p["name_particle"], words=2)
    return p.free & p["titled"] & ~p["never_name"] & p.before(particles, "in_clause")


def _led(p: PiecesInOrder) -> pl.Series:
    return p.before(p["preposition"] | p["verb"], "in_clause")
