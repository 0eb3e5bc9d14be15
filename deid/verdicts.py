"""Default-deny: a piece of text stays only if a rule here allows it, and its neighbours do not make it suspect."""

import polars as pl

from books.vocabulary import Vocabulary
from deid.mentions import phrase_rows
from deid.names import NOBODY
from deid.suspects import named_like_somebody, rest_of_a_denial
from deid.traits import after, before, beside

MAX_ROUNDS = 12  # A text that has not settled by then is no sentence, and goes whole.
_c = pl.col


def with_verdicts(frame: pl.DataFrame, known: Vocabulary, *, accounts: bool) -> pl.DataFrame:
    """Adds `denied` to pieces: true for each that is no known name and may not stay."""
    phrases = phrase_rows(frame, known)
    frame = frame.with_columns(named=_c("token").fill_null(NOBODY) != NOBODY, phrased=_marked(frame, phrases))
    frame = _with_allowances(frame)
    suspect = _c("token").is_not_null() | _spaced_number() | _glued()
    frame = frame.with_columns(denied=~_c("named") & (suspect | named_like_somebody(known.language, accounts)))

    # A name-like word needs a phrase or a day to vouch for it, and they do so only while they stay themselves.
    dated = _c("named_month") & beside((_c("day") | _c("year")) & ~_c("named") & ~_c("denied"), "in_date")
    unvouched = _c("denied") | (~_c("named") & ~_c("alone") & ~_c("phrased") & ~dated)
    for _ in range(MAX_ROUNDS):
        gone = (frame["denied"] | frame["named"]).gather(phrases["row"])
        phrases = phrases.with_columns(gone=gone).filter(~_c("gone").any().over("start", "length"))
        earlier = frame["denied"]
        frame = frame.with_columns(phrased=_marked(frame, phrases)).with_columns(denied=unvouched)
        frame = frame.with_columns(denied=_c("denied") | (~_c("named") & rest_of_a_denial()))
        if frame["denied"].equals(earlier):
            return frame
    unsettled = _c("text").is_in(frame["text"].filter(frame["denied"] != earlier).implode())
    return frame.with_columns(denied=_c("denied") | (unsettled & ~_c("named") & ~_c("end")))


def _marked(frame: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    return pl.repeat(False, frame.height, eager=True).scatter(rows["row"].unique().sort(), True)


def _with_allowances(frame: pl.DataFrame) -> pl.DataFrame:
    """`alone` pieces need nothing to vouch for them, and `small` ones are counts and years."""
    # A running balance would give a fault away, and a birthday can be written as an amount is.
    private = before(_c("private"))
    for _ in range(3):
        private = before(_c("private") | (private & (~_c("term") | _c("currency") | _c("month") | _c("numeric"))))
    labelled = before(_c("label"), "in_label") | _c("numbering")
    priced = _c("round_sum") & beside(_c("currency"), "in_label") & ~beside(_c("numeric"), "in_number")
    frame = frame.with_columns(small=_c("count") | _c("year"))
    figure = _c("amount") | _c("date") | ((_c("small") | priced) & ~labelled)
    return frame.with_columns(
        alone=(_c("listed") & ~_c("name_part") & ~_c("humped"))
        | _c("end")
        | _c("possessive")
        | _c("quarter")
        | (figure & ~private)
    )


def _spaced_number() -> pl.Expr:
    """A short number beside another is a group of a phone, card or account number."""
    day = before(_c("month"), "in_date") & after(_c("year"), "in_date") & _c("count")
    year = _c("year") & (before(_c("month") | _c("quarter"), "in_date") | before(day, "in_date"))
    return _c("small") & beside(_c("numeric") & ~_c("quarter"), "in_number") & ~day & ~year


def _glued() -> pl.Expr:
    """A word with digits stuck to it is a code or a user's name, unless it says what they are: "Invoice1023"."""
    return _c("word") & after(_c("numeric"), "touching") & ~(_c("label") | _c("month"))
