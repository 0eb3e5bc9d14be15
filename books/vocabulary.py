"""The curated words that may stay in delivered text. `data/vocabulary.en.toml` explains each list."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files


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

    @cached_property
    def standalone(self) -> frozenset[str]:
        """The words that need no phrase or number beside them."""
        return self.terms | self.words | self.grammar | self.months

    @cached_property
    def anywhere(self) -> frozenset[str]:
        """The runs of letters that can stay in some context, with those of possessives, ordinals and quarters."""
        return frozenset(
            words_of(" ".join([*self.standalone, *self.named_months, *self.phrases, "'s 1st 2nd 3rd 4th Q1 H1"]))
        )

    @cached_property
    def generic(self) -> frozenset[str]:
        return self.terms | self.months

    def is_generic(self, name: str) -> bool:
        """Whether a name says what was paid for and not who was paid, as "Bank" and "Payroll tax 2" do."""
        words = words_of(name)
        like_a_firm = len(words) > 1 and words[-1] not in self.heads and not self.firm_words.isdisjoint(words)
        return self.generic.issuperset(words) and not like_a_firm


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).lower())


@cache
def vocabulary() -> Vocabulary:
    lists = tomllib.loads(files("books").joinpath("data/vocabulary.en.toml").read_text("utf-8"))
    return Vocabulary(**{name: frozenset(v.split() if isinstance(v, str) else v) for name, v in lists.items()})
