"""Default-deny: a piece of text stays only if a rule here allows it, and its neighbours do not make it suspect."""

import polars as pl

from books.vocabulary import Vocabulary
from deid.text.context import PiecesInOrder
from deid.text.mentions import phrase_rows
from deid.text.name_rules.suspects import named_like_somebody
from deid.text.names import GUESSED, NOBODY
from deid.text.neighbours import rest_of_a_denial

MAX_ROUNDS = 12  # A text that has not settled by then is no sentence, and goes whole.
_REACH = 7  # "Balance after the last card payment is 12.00"


def with_verdicts(frame: pl.DataFrame, known: Vocabulary, *, accounts: bool) -> pl.DataFrame:
    """Adds `named` to each piece that a known name's token replaces, and `denied` to each other that may not stay.

    An approved word or a percentage overrides every guess, and yields only to a known name or a reported leak.
    """
    phrases, named = phrase_rows(frame, known), ~frame["token"].fill_null(NOBODY).is_in([NOBODY, GUESSED])
    frame = frame.with_columns(named=named, phrased=_marked(frame, phrases))
    p = PiecesInOrder(frame.with_columns(alone=_allowed_alone(PiecesInOrder(frame))))
    certain = (p["approved"] & ~_spelled_out(p)) | (p["rate"] & p["percent"].shift(-1, fill_value=False))
    settled = named | (certain & (frame["token"].fill_null(GUESSED) == GUESSED))
    suspect = _spaced_number(p) | _glued(p) | _birth_date(p) | named_like_somebody(p, known.language, accounts=accounts)
    denied = ~settled & (p["token"].is_not_null() | suspect | _spelled_out(p))

    # A name-like word needs a phrase or a day to vouch for it, and they do so only while they stay themselves.
    for _ in range(MAX_ROUNDS):
        earlier, gone = denied, denied | named
        phrases = phrases.with_columns(gone=gone.gather(phrases["row"]))
        phrases = phrases.filter(~pl.col("gone").any().over("start", "length"))
        dated = p["named_month"] & p.beside((p["day"] | p["year"]) & ~gone, "in_date")
        denied = denied | ~(settled | p["alone"] | _marked(frame, phrases) | dated)
        denied = denied | (~settled & rest_of_a_denial(p, denied))
        if denied.equals(earlier):
            return frame.with_columns(denied=denied)
    return frame.with_columns(denied=denied | (p.in_text(denied != earlier) & ~settled & ~p["end"]))


def _marked(frame: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    return pl.repeat(False, frame.height, eager=True).scatter(rows["row"].unique().sort(), True)


def _allowed_alone(p: PiecesInOrder) -> pl.Series:
    """The pieces that need nothing to vouch for them."""
    label = p["label"] | (p["grammar"] & p.before(p["lower"].is_in(["ending", "ends"]), "in_clause"))
    priced = p["round_sum"] & p.beside(p["currency"], "in_label") & ~p.beside(p["numeric"], "in_number")
    number = (p["small"] | priced) & ~p.before(label, "in_label") & ~p["numbering"]
    number &= ~p.before(p["role"], "in_clause") | p["year"] | priced | p.after(p["month"], "in_date")  # "patient 482"
    # An invoice's or an account's number may be written as an amount is, and a sort code as a date.
    amount = p["amount"] & (p["signed"] | p.beside(p["currency"], "in_label") | ~p.before(label, "in_label"))
    date = p["date"] & ~(p["short_date"] & p.before(p["code"], "in_label"))
    when = date | (number & (p["year"] | (p["day"] & p.beside(p["month"], "in_date"))))
    # A running balance would give a fault away.
    figure = when | ((amount | number) & ~_soon_after(p, p["balance"]))
    word = p["listed"] & ~p["name_part"] & ~p["humped"]
    word |= p["slashed"] & p.after(p["listed"], "slash")  # "TVA s/ achats"
    return word | p["end"] | p["possessive"] | p["quarter"] | figure


def _birth_date(p: PiecesInOrder) -> pl.Series:
    """Even in a year that the books span, or written as an amount is. And "3 March 85" needs no word to announce it."""
    day_and_month = (p["month"] & p.before(p["day"], "in_date")) | (p["day"] & p.before(p["month"], "in_date"))
    announced = (p["numeric"] | p["month"]) & _soon_after(p, p["birth"])
    return announced | (p["other_year"] & p.before(day_and_month, "in_date"))


def _soon_after(p: PiecesInOrder, word: pl.Series) -> pl.Series:
    """Up to the next accounting term, which starts another subject, unless it is one as in "balance after payment"."""
    reached, passed_over = p.before(word), ~p["term"] | p["currency"] | p["month"]
    passed_over |= p.forwards(p["grammar"] & p.before(word, "in_clause"), p["word"])
    for _ in range(_REACH - 1):
        reached = p.before(word | (reached & passed_over))
    return reached


def _spelled_out(p: PiecesInOrder) -> pl.Series:
    """Three lone letters in a row may spell a name, whatever each means alone."""
    letter = p["word"] & p["letter"]
    inner = letter & p.before(letter, "spelling") & p.after(letter, "spelling")
    return inner | (letter & p.beside(inner, "spelling"))


def _spaced_number(p: PiecesInOrder) -> pl.Series:
    """A short number beside another is a group of a phone, card or account number."""
    day = p["day"] & p.before(p["month"], "in_date") & p.after(p["year"], "in_date")
    year = p["year"] & p.before(p["month"] | p["quarter"] | day, "in_date")
    return p["small"] & p.beside(p["numeric"] & ~p["quarter"], "in_number") & ~day & ~year


def _glued(p: PiecesInOrder) -> pl.Series:
    """A word with digits stuck to it is a code or a user's name, unless it says what they are: "Invoice1023"."""
    return p["word"] & p.after(p["numeric"], "touching") & ~(p["label"] | p["month"])
