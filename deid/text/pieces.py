"""Cuts text into the pieces that are kept or replaced one at a time."""

import tomllib
from functools import cache
from importlib.resources import files

import polars as pl

_ALNUM = r"[\p{L}\p{M}\p{N}]"
_PIECE = "|".join(
    [
        r"[a-zA-Z][a-zA-Z0-9+.-]*://\S+",  # a URL
        rf"(?:{_ALNUM}[\w.+-]*)?@{_ALNUM}(?:[\w.-]*\w)?",  # an email address or a handle
        rf"{_ALNUM}[\w-]*(?:\.[\w-]+)*\.\p{{L}}{{2,}}(?-u:\b)(?:/\S*)?",  # a domain or a file name
        r"[A-Za-z]{2}[0-9]{2} [A-Za-z0-9]{4}(?: [0-9]{4}){2,6}(?: [0-9]{1,3})?(?-u:\b)",  # an IBAN with spaces
        r"[0-9]{1,3}(?: [0-9]{3}){1,2},[0-9]{2}(?-u:\b)",  # an amount with spaces
        rf"[$€£¥₹]?(?:\p{{L}}{{1,3}}[-/_#]?)?\p{{N}}{_ALNUM}*(?:[-/_.:]{_ALNUM}+|,[0-9]{{1,3}}(?-u:\b))*",  # a number
        r"[\p{L}\p{M}]+(?i:'(?:t|m|re|ve|ll|d)(?-u:\b))?",  # a word
        r"(?i:'s(?-u:\b))",
    ]
)
_AMOUNT = (  # It has decimals, thousands or a currency sign, and is too short to be a phone or an account number.
    r"^[$€£¥₹]?(?:[0-9]{1,6}[.,]|[0-9]{1,3}(?:(?:,[0-9]{3}){1,2}\.|(?:[. ][0-9]{3}){1,2},))[0-9]{2}$"
    r"|^[$€£¥₹](?:[0-9]{1,6}|[0-9]{1,3}(?:,[0-9]{3}){1,2})$|^[1-9][0-9]{0,2},[0-9]{3}$"
)
_DAY, _MONTH, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:0?[1-9]|1[0-2])", "(?:19|20|21)[0-9]{2}"
_DATE = (  # With dashes, a short date could be a sort code.
    rf"^(?:{_YEAR}[-/.]{_MONTH}(?:[-/.]{_DAY})?|(?:{_DAY}[-/.]{_DAY}|{_MONTH})[-/.]{_YEAR}"
    rf"|(?:{_DAY}[/.]{_MONTH}|{_MONTH}/{_DAY})[/.][0-9]{{2}}|{_DAY}/{_MONTH}|{_MONTH}/{_DAY})$"
)


def pieces(texts: pl.Series) -> pl.DataFrame:
    """One row for each piece of each text, in order: the `text`'s index, the `gap` before the piece, and the `piece`.

    Each text ends with an empty piece, which carries its last gap.
    """
    # Cleaning takes out control characters, so two of them can mark where each piece starts and ends.
    marked = cleaned(texts).str.replace_all(_PIECE, "\x01${0}\x02") + "\x01"
    parts = pl.col("raw").str.split_exact("\x01", 1)
    return (
        marked.str.split("\x02")
        .to_frame("raw")
        .with_row_index("text")
        .explode("raw")
        .select("text", gap=parts.struct[0], piece=parts.struct[1])
    )


def described(distinct: pl.Series) -> pl.DataFrame:
    """Each `piece` with its `shape`, in `lower` case, and as the `key` that names are found by.

    The shapes are amount, date, number, code (anything else with a digit), address, word, possessive and end.
    """
    piece = pl.col("piece")
    shape = (
        pl.when(piece == "")
        .then(pl.lit("end"))
        .when(piece.str.contains(_AMOUNT))
        .then(pl.lit("amount"))
        .when(piece.str.contains(_DATE))
        .then(pl.lit("date"))
        .when(piece.str.contains(r"^[0-9]+$"))
        .then(pl.lit("number"))
        .when(piece.str.contains(r"@|://|\.\p{L}{2,}(/|$)"))
        .then(pl.lit("address"))
        .when(piece.str.contains(r"[\p{N}.]"))
        .then(pl.lit("code"))
        .when(piece.str.starts_with("'"))
        .then(pl.lit("possessive"))
        .otherwise(pl.lit("word"))
    )
    frame = distinct.to_frame("piece").with_columns(shape=shape, lower=piece.str.to_lowercase(), key=solid(distinct))
    # An amount keeps its marks, or 10.01 would be taken for the reference 1001.
    return frame.with_columns(key=pl.when(shape="amount").then(piece).otherwise("key"))


def cleaned(texts: pl.Series) -> pl.Series:
    """Without invisible characters, and with one kind of width, dash, apostrophe and space."""
    unusual = texts.str.contains(r"[^ -_a-~]").arg_true()
    plain = (
        texts.gather(unusual)
        .str.replace_all(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]", "")
        .str.replace_all(r"[\u2018\u2019\u02bc\u00b4`]", "'")
        .str.normalize("NFKC")
        .str.replace_all(r"\p{Pd}", "-")
        .str.replace_all(r"[\p{Cc}\s]", " ")
    )
    return texts.clone().scatter(unusual, plain)


def solid(texts: pl.Series) -> pl.Series:
    """Letters and digits alone, without case or accents, and with look-alike letters read as Latin ones."""
    unusual = texts.str.contains(r"[^ -~]").arg_true()
    latin = texts.gather(unusual).str.normalize("NFKD").str.to_lowercase().str.replace_many(_look_alikes())
    return texts.clone().scatter(unusual, latin).str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]+", "")


@cache
def _look_alikes() -> dict[str, str]:
    listed = tomllib.loads(files("deid").joinpath("look_alikes.toml").read_text("utf-8"))
    return {letter: latin for latin, letters in listed.items() for letter in letters}
