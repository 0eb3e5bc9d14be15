"""A correct rewrite that a scan calls a leak would stop a build. The two share the vocabulary, and no other code."""

from random import Random
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from books.tables import Language
from books.vocabulary import vocabulary, words_of
from leak_audit.known.inert import mask_all
from leak_audit.known.originals import declared
from leak_audit.known.words import Words
from leak_audit.layers import layers
from tests.deid.rewriting import PARTIES, books_of, cleaned, rewritten
from tests.leak_audit.scans import leaks_in

FIGURES = [
    *["5", "31st", "12", "007", "250", "2024", "1985", "Q1", "4242", "1500", "7.5", "2,5", "19 %", "1.500", "1,200"],
    *["12.50", "$25", "€1.234,56", "123456.78", "1 234,56", "12 345 678,90", "$1,234,567", "EUR12.50", "999999"],
    *["2024-02", "1/2/2024", "06.02.2024", "2024-02-06", "6/2/24", "06.02.24", "02/06", "12/2023", "2023.12"],
]
OTHERS = ["I", "a", "didn't", "'s", "Oddleif", "é", "Clean", "Kitchen", "Quillon", "Paper", "INV", "1023", "EUR"]
GAPS = [" "] * 12 + ["", ", ", ". ", "-", "/", "_", ":", ".", ",", " (", ") ", "'", " & ", " - ", " #", " +", "*"]


def jumbles(language, count):
    known, random = vocabulary(language), Random(1)
    lists = [known.standalone, known.grammar, known.phrases, known.anywhere - known.standalone, known.named_months]
    pools = [*map(sorted, [*lists, known.currencies, known.terms]), FIGURES, FIGURES, FIGURES, OTHERS]

    def fragment():
        return random.choice([str, str, str.title, str.upper])(random.choice(random.choice(pools)))

    return ["".join(fragment() + random.choice(GAPS) for _ in range(random.randint(1, 6))) for _ in range(count)]


def blocked(texts, language):
    return leaks_in(list(filter(None, texts)), layers(declared(PARTIES), Words((vocabulary(language),))))


@pytest.mark.parametrize("language", get_args(Language))
def test_the_scans_block_no_memo_that_is_written(language):
    assert blocked(rewritten(*jumbles(language, 1500), language=language), language) == []


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_scans_block_no_account_that_is_written(language):
    random = Random(2)
    codes = ["", "", "4000 ", "4000-", "123456 ", "1000.10 ", "60610012 ", "10-20-30 "]
    names = {random.choice(codes) + text for text in jumbles(language, 500)}
    books = books_of([{"account": name} for name in sorted(names)])
    assert blocked(cleaned(books, language=language, identities=PARTIES).accounts["account"], language) == []


@settings(max_examples=10)
@given(st.lists(st.text(max_size=30), min_size=50, max_size=100))
def test_any_text_leaves_only_vocabulary_and_tokens(texts):
    left = mask_all(list(filter(None, rewritten(*texts))))
    assert {word for text in left for word in words_of(text)} <= vocabulary().anywhere
