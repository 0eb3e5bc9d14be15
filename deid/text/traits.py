"""What each piece and each gap is, as true-or-false columns. Each distinct one is looked at once."""

from collections.abc import Collection
from functools import lru_cache

import polars as pl

from books.vocabulary import Vocabulary
from deid.text.pieces import described

# The gaps that can stand inside each of these.
_GAPS = {
    "in_name": r"^[ &+'-]*$|^\. ?$",
    "in_term": r"^[ &+']*$|^ ?-$|^[-.] ?$",
    "in_person": r"^ +$|^\. *$",
    "surname_first": r"^,? +$",
    "in_number": r"^[ ()./+#*-]*$",
    "in_code": r"^[-/_#]?$",
    "in_date": r"^[ ,./#-]*$",
    "in_label": r"^[ .:=-]*$",
    "in_clause": r"^ +$",
    "in_title": r"^ +(& +)?$|^-$",
    "tight": r"^[^ ]+$",
    "breaks": r"[,;:.()?!]| [-/] ",
    "aside": r" - |\(",
    "bracket": r"\(",
    "comma": r"^, *$",
    "colon": r"^ *: *$",
    "quoted": r'(^| )"$',
    "at_sign": r"@ *$",
    "dotted": r"^\.",
    "starred": r"^ ?\* ?$",
    "percent": r"^ ?%",
    "slash": r"^/",
    "spelling": r"^[ .-]+$",
    "hyphen": r"^-$",
    "touching": r"^$",
    "numbering": r"[#*] ?$",
}
_AS_WRITTEN = ("in_code", "at_sign")  # These ask for marks that are not delivered.
_LONGER_THAN_NAMES = 8  # Ordinary words of so many letters are hardly ever a forename or a surname.
_ABBREVIATION = 5  # Up to so many letters, a listed word may have a capital inside it: "AfA", "GewSt".
_piece, _lower, _shape = pl.col("piece"), pl.col("lower"), pl.col("shape")


def piece_traits(distinct: pl.Series, known: Vocabulary, name_parts: Collection[str], years: list[int]) -> pl.DataFrame:
    """`years` are those that the books have entries in."""
    frame = described(distinct).join(_lexicon(known), on="lower", how="left", maintain_order="left")
    unlisted = frame.filter(_shape == "word", ~pl.col("listed").fill_null(False))["lower"]
    compound = _lower.is_in(list(filter(known.is_compound, unlisted)) if known.endings else [])
    # "Leverantörsfaktura" is no more a name than "faktura" is.
    ends = "|".join(sorted({"nr", *(word for word in known.never_names if word in known.endings)}))
    booking_word = (compound | pl.col("term")) & _lower.str.contains(f".(?:{ends})$") & pl.lit(bool(known.endings))
    short_year = _lower.str.extract(r"^[0-9]+[/.][0-9]+[/.]([0-9]{2})$").cast(pl.Int64) + 2000
    year = pl.coalesce(_lower.str.extract("([0-9]{4})").cast(pl.Int64), short_year)
    count = _lower.str.contains(r"^[0-9]{1,3}$|^[0-9]{1,2}(st|nd|rd|th|[.,][0-9])$")
    a_year = _lower.is_in([str(each) for each in years])
    return frame.with_columns(pl.col(pl.Boolean).fill_null(False)).with_columns(
        listed=pl.col("listed") | compound,
        term=pl.col("term") | compound,
        head=pl.col("head") | booking_word,
        never_name=pl.col("never_name") | booking_word,
        name_part=_lower.is_in(list(name_parts)),
        end=_shape == "end",
        possessive=_shape == "possessive",
        word=_shape == "word",
        address=_shape == "address",
        numeric=_shape.is_in(["number", "code", "amount", "date"]),
        amount=_shape == "amount",
        signed=_piece.str.contains("^[$€£¥₹]"),
        short_date=(_shape == "date") & short_year.is_not_null(),
        round_sum=_lower.str.contains(r"^[1-9][0-9]{0,5}$|^[1-9][0-9]{0,2}\.[0-9]{3}$"),
        group=_lower.str.contains(r"^\p{N}{1,4}$|^[a-z]{2}[0-9]{2}$"),  # As in a spaced phone number or IBAN.
        date=(_shape == "date") & year.is_in(years).fill_null(True),
        year=a_year,
        small=count | a_year,
        house_number=_lower.str.contains(r"^[1-9][0-9]{1,4}$"),
        day=_lower.str.contains(r"^[0-3]?[0-9](st|nd|rd|th)?$"),
        other_year=_lower.str.contains("^[0-9]{2}$") & ~_lower.is_in([f"{each % 100:02}" for each in years]),
        rate=_lower.str.contains(r"^(?:[0-9]{1,2}|100)(?:[.,][0-9]{1,3})?$"),
        day_and_month=_lower.str.contains(r"^[0-3]?[0-9]\.(0[1-9]|1[0-2])$|^[0-9]{1,2}/[0-9]{1,2}$"),
        quarter=_lower.str.contains(r"^[qh][1-4]$"),
        capitalised=_piece != _lower,
        titled=_piece.str.contains(r"^\p{Lu}\p{Ll}"),
        particle=(_lower.str.len_chars() <= 4) & ~_lower.is_in(["a", "the", "our", "for", "from", "with"]),
        initials=_lower.str.len_chars() <= 3,
        letter=_lower.str.len_chars() == 1,
        link=_lower.is_in(["of", "in"]),
        plural=_lower.str.ends_with("s"),
        long=_lower.str.len_chars() >= _LONGER_THAN_NAMES,
        humped=_piece.str.contains(r"\p{Ll}\p{Lu}") & (_lower.str.len_chars() > _ABBREVIATION),
    )


def gap_traits(distinct: pl.Series) -> pl.DataFrame:
    """`shown` is the gap as it is delivered: without emoji or other marks that could be somebody's sign."""
    shown = pl.col("gap").str.replace_all(r"""[^-.,:;()/&+%'"?!#*=$€£ ]""", " ")
    frame = distinct.to_frame("gap").with_columns(shown=shown)
    tests = {name: pl.col("gap" if name in _AS_WRITTEN else "shown").str.contains(gaps) for name, gaps in _GAPS.items()}
    # A full stop between two pieces would make a domain.
    return frame.with_columns(**tests, shown=pl.col("shown").str.replace(r"\.$", ". ").str.replace_all(":+", ":"))


@lru_cache(maxsize=8)
def _lexicon(known: Vocabulary) -> pl.DataFrame:
    lists = {
        "listed": known.standalone,
        "term": known.generic | known.currencies,
        "thing": known.things | known.extra,
        "approved": known.extra,
        "grammar": known.grammar,
        "guarded": known.guarded,
        "month": known.months | known.named_months,
        "named_month": known.named_months,
        "firm_word": known.firm_words,
        "firm_opening": known.firm_openings,
        "firm_ending": known.firm_endings,
        "brand_word": known.brand_words,
        "never_name": known.never_names,
        "channel": known.channels,
        "channel_word": known.channel_words,
        "legal_form": known.legal_forms,
        "head": known.heads,
        "street": known.streets,
        "title": known.titles,
        "role": known.roles,
        "holding": known.holdings,
        "trading_as": known.trading_as,
        "surname": known.surnames,
        "name_particle": known.particles,
        "toward": known.towards,
        "venue": known.venues,
        "booking": known.bookings,
        "periodic": known.periodic,
        "label": known.labels,
        "birth": known.births,
        "balance": known.balances,
        "currency": known.currencies,
        "preposition": known.prepositions,
        "verb": known.verbs,
        "code": known.codes,
        "article": known.articles,
        "leading_form": known.leading_forms,
        "lender": known.lenders,
        "slashed": known.slashed,
    }
    words = pl.DataFrame({"lower": list(frozenset().union(*lists.values()))})
    return words.with_columns(**{name: _lower.is_in(list(each)) for name, each in lists.items()})
