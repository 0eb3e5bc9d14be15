"""Rewrites the chart. Its numbering stays readable, but not a bank account's number or a personal account's."""

import re
import zlib
from dataclasses import dataclass

import polars as pl

from books.parties import HOLDS_BANKS, parties_in_account, without_humps
from books.vocabulary import Vocabulary, words_of
from deid.text.rewriter import Rewriter

MAX_CODE_DIGITS = 6  # The scans refuse a longer number, wherever it stands.
_CLASS_DIGITS = 4  # So much of a longer code still says what kind of account it is.
_CODED = re.compile(r"([0-9]+(?:[.-][0-9]+){0,2})(?:$|([ ·_.-]+)(?![ ·_.-]*[0-9]{3})(.*))", re.DOTALL)
_SHORTENED = re.compile(r"\.(?=[^\W\d_]{4}|[A-ZÄÖÜÅ][a-zäöüå.])")  # "Abschr.Sachanlagen" is no domain.


@dataclass(frozen=True)
class _Part:
    """What stands between two colons: a code that stays, and text that is rewritten."""

    code: str
    text: str


def account_names(accounts: pl.DataFrame, rewriter: Rewriter) -> dict[str, str]:
    """What each key and label in the chart becomes.

    Two accounts never become one: where they would, all but the first carry a token of the whole key.
    """
    parts = _divided(accounts, rewriter.known)
    texts = pl.Series(map(_text, parts.values()), dtype=pl.String)
    rewritten = rewriter.rewrite(texts, accounts=True).fill_null("")
    names = {name: _coded(each, text) for (name, each), text in zip(parts.items(), rewritten, strict=True)}
    taken = set[str]()
    for key in accounts["account"]:
        if not names[key].strip(":") or names[key] in taken:
            # The checksum tells apart keys that differ only in case.
            suffix = rewriter.vault.token("TEXT", f"{key} (account {zlib.crc32(key.encode())})")
            names[key] = f"{names[key]} {suffix}".strip()
        taken.add(names[key])
    return names


def account_texts(accounts: pl.DataFrame, known: Vocabulary) -> dict[str, str]:
    """The text of each key and label that is rewritten, without its codes."""
    return {name: _text(parts) for name, parts in _divided(accounts, known).items()}


def _text(parts: list[_Part]) -> str:
    return " : ".join(part.text for part in parts)


def _divided(accounts: pl.DataFrame, known: Vocabulary) -> dict[str, list[_Part]]:
    width = _usual_width(accounts)
    numbered = accounts.filter(pl.col("account").str.contains("^[0-9]")).height * 2 > accounts.height
    parts: dict[str, list[_Part]] = {}
    for key, label, kind, role in accounts.select("account", "name", "type", "role").iter_rows():
        personal = ":" not in key and any(parties_in_account(label or key, kind, role, known))
        holds_number = role in ("cash", "receivables", "payables") or HOLDS_BANKS.search(label or key)
        widest = 0 if personal and role in ("receivables", "payables") else width if holds_number else None
        for text in filter(None, (key, label)):
            digits = max(width, MAX_CODE_DIGITS) if widest is None else widest
            parts.setdefault(text, _parts(text, digits, known, numbered=numbered and text == key))
    return parts


def _coded(parts: list[_Part], rewritten: str) -> str:
    """Puts the codes back. Where a name ran across a colon, only the first part's is sure of its place."""
    texts = [text.strip() for text in rewritten.split(":")]
    codes = [part.code for part in parts] if len(parts) == len(texts) else [parts[0].code] + [""] * (len(texts) - 1)
    return ":".join(
        # A code and a figure after it would read as one long number.
        (" - " if re.match(r"\W*[0-9]", text) else " ").join(filter(None, [code, text]))
        for code, text in zip(codes, texts, strict=True)
    )


def _usual_width(accounts: pl.DataFrame) -> int:
    """The digits in the chart's own numbering, as its income and expense accounts show it, or else most accounts."""
    digits = accounts.select("type", width=pl.col("account").str.extract(r"^([0-9]+)").str.len_chars().fill_null(0))
    results = digits.filter(pl.col("type").is_in(["income", "expense"]), pl.col("width") > 0)
    return int((results if results.height else digits).select(pl.col("width").mode().min()).item() or 0)


def _parts(name: str, widest: int, known: Vocabulary, *, numbered: bool) -> list[_Part]:
    """Unless the name is a key in a `numbered` chart, a number before a street is a house's."""
    parts: list[_Part] = []
    for written in name.split(":"):
        code, text = "", written.strip()
        if coded := _CODED.fullmatch(text):
            digits = len(re.split("[.-]", coded[1])[0])
            # Under "Bank", 4242 is a card's ending, unless the parent is numbered too.
            below_a_bank = any(HOLDS_BANKS.search(part.text) for part in parts)
            if not known.streets.isdisjoint(words_of(coded[3] or "")[1:]) and (parts or not numbered):
                stays = False
            elif parts and not parts[-1].code:
                stays = bool(coded[3]) and not below_a_bank and digits <= MAX_CODE_DIGITS
            else:
                stays = digits <= widest
            if stays:
                code, text = _shortened(coded[1], coded[3] or "")
            elif digits <= 3:
                text = f"#{text}"  # A short number would stay as a count.
        parts.append(_Part(code, _spaced(text, known)))
    return parts


def _shortened(code: str, text: str) -> tuple[str, str]:
    """A long code loses its padding. If it is still too long, it keeps its class and gets a token."""
    if code.isdigit():
        code = code[:MAX_CODE_DIGITS] + code[MAX_CODE_DIGITS:].rstrip("0")
    if sum(map(str.isdigit, code)) <= MAX_CODE_DIGITS:
        return code, text
    return code[:_CLASS_DIGITS].rstrip(".-"), f"#{code} {text}"


def _spaced(text: str, known: Vocabulary) -> str:
    """Some ledgers allow no spaces, and write "AccountsPayable". "QuickBooks" is somebody's name."""

    def words(found: re.Match[str]) -> str:
        spaced = without_humps(found[0])
        parts = words_of(spaced)
        ordinary = all(map(known.stands_alone, parts)) and known.is_term(parts[-1] if parts else "")
        return spaced if ordinary or " ".join(parts) in known.phrases else found[0]

    return re.sub(r"[^\W\d_]+", words, _SHORTENED.sub(". ", text))
