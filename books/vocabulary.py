"""The curated words that may stay in delivered text. `data/vocabulary/en.toml` explains each list."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from books.tables import Language

MAX_WORD_LETTERS = 48
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe"})
_PLAIN = str.maketrans({"ß": "ss", "ø": "o", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True)
class Vocabulary:
    terms: frozenset[str]
    words: frozenset[str]
    grammar: frozenset[str]
    guarded: frozenset[str]
    firm_words: frozenset[str]
    heads: frozenset[str]
    months: frozenset[str]
    named_months: frozenset[str]
    legal_forms: frozenset[str]
    brands: frozenset[str]
    phrases: frozenset[str]
    names: frozenset[str]
    stems: frozenset[str]
    links: frozenset[str]
    endings: frozenset[str]
    extra: frozenset[str]  # An operator's own words, and those that its reviewers restored.

    @cached_property
    def standalone(self) -> frozenset[str]:
        """The listed words that need no phrase or number beside them."""
        return self.terms | self.words | self.grammar | self.months | self.extra

    @cached_property
    def anywhere(self) -> frozenset[str]:
        """The listed runs of letters that stay in some context, with those of possessives, ordinals and quarters."""
        return frozenset(
            words_of(" ".join([*self.standalone, *self.named_months, *self.phrases, "'s 1st 2nd 3rd 4th Q1 H1"]))
        )

    @cached_property
    def generic(self) -> frozenset[str]:
        return self.terms | self.months

    def stands_alone(self, word: str) -> bool:
        """Whether a word, in lower case, needs no phrase or number beside it."""
        return word in self.standalone or self.is_compound(word)

    def may_stay(self, word: str) -> bool:
        """Whether a run of letters, in lower case, stays in any context."""
        return word in self.anywhere or self.is_compound(word)

    def is_term(self, word: str) -> bool:
        return word in self.generic or self.is_compound(word)

    def is_compound(self, word: str) -> bool:
        """Whether a word is a chain of stems that closes with an ending, as "Fahrzeugleasingkosten" is."""
        if not self.endings or len(word) > MAX_WORD_LETTERS or word in self.names:
            return False
        starts = {0}
        for cut in range(2, len(word) - 2):
            if any(word[start:cut] in self._linked_stems for start in starts):
                if word[cut:] in self.endings:
                    return True
                starts.add(cut)
        return False

    @cached_property
    def _linked_stems(self) -> frozenset[str]:
        return frozenset(stem + link for stem in self.stems | self.endings for link in ("", *self.links))

    def is_generic(self, name: str) -> bool:
        """Whether a name says what was paid for and not who was paid, as "Bank" and "Payroll tax 2" do."""
        words = words_of(name)
        like_a_firm = len(words) > 1 and words[-1] not in self.heads and not self.firm_words.isdisjoint(words)
        return all(map(self.is_term, words)) and not like_a_firm


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).lower())


def vocabulary(language: Language = "en", extra_words: Iterable[str] = ()) -> Vocabulary:
    """The words of a language and of English, with an operator's own."""
    return _extended(language, frozenset(word for text in extra_words for word in words_of(text)))


@lru_cache(maxsize=32)
def _extended(language: Language, extra: frozenset[str]) -> Vocabulary:
    return replace(_combined(language), extra=extra)


@cache
def _combined(language: Language) -> Vocabulary:
    english, own = _lists("en"), _lists(language)
    for name in ("terms", "words", "grammar", "months"):
        english[name] -= own["names"]
    return Vocabulary(**{name: english[name] | own[name] for name in english})


def _lists(language: Language) -> dict[str, frozenset[str]]:
    stored = tomllib.loads(files("books").joinpath(f"data/vocabulary/{language}.toml").read_text("utf-8"))
    listed = {field.name: stored.get(field.name, "") for field in fields(Vocabulary)}
    return {name: _spellings(value.split() if isinstance(value, str) else value) for name, value in listed.items()}


def _spellings(words: Iterable[str]) -> frozenset[str]:
    """Banks write "Gebühr" as "Gebuehr" and "Gebuhr" too."""
    found = set(words)
    for word in [word for word in found if not word.isascii()]:
        unaccented = unicodedata.normalize("NFKD", word.translate(_PLAIN)).encode("ascii", "ignore").decode()
        found |= {word.translate(_SPELLED_OUT), unaccented}
    return frozenset(found)
