"""A correct rewrite that a scan calls a leak would stop a build. The two share the vocabulary, and no other code."""

import csv
from random import Random
from typing import get_args

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from books.intake.combining import Layer, combine
from books.readers import read_export
from books.tables import Language
from books.vocabulary import vocabulary, words_of
from deid.ledger import deidentify
from leak_audit.known.inert import mask_all
from leak_audit.known.originals import declared, of_operator
from leak_audit.known.words import Words, folded
from leak_audit.layers import layers
from tests.deid.rewriting import PARTIES, books_of, cleaned, rewritten, vault
from tests.leak_audit.scans import leaks_in
from tests.ledgers import operator_of

FIGURES = [
    *["5", "31st", "12", "007", "250", "2024", "1985", "Q1", "4242", "1500", "7.5", "2,5", "19 %", "1.500", "1,200"],
    *["12.50", "$25", "€1.234,56", "123456.78", "1 234,56", "12 345 678,90", "$1,234,567", "EUR12.50", "999999"],
    *["2024-02", "1/2/2024", "06.02.2024", "2024-02-06", "6/2/24", "06.02.24", "02/06", "12/2023", "2023.12"],
    *["20%", "5,5 %", "100%", "82.132.248.70", "1.234.56", "1,234,56", "K482913"],
]
OTHERS = ["I", "a", "didn't", "'s", "Oddleif", "é", "Clean", "Kitchen", "Quillon", "Paper", "INV", "1023", "EUR"]
OTHERS += ["x-x-x-x", "a i a", "x", "s/", "Zarfs", "Blåbär", "q", "SARL"]
APPROVED = ["zarfs", "blåbär", "q", "é"]
GAPS = [" "] * 12 + ["", ", ", ". ", "-", "/", "_", ":", ".", ",", " (", ") ", "'", " & ", " - ", " #", " +", "*"]


def jumbles(language, count, seed=1):
    known, random = vocabulary(language), Random(seed)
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


def refused(language, texts, folder):
    """What the scans refuse of books with these memos and some of them as parties, when they know the export."""
    with (path := folder / "books.csv").open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["voucher", "date", "account", "party", "reference", "memo", "debit", "credit"])
        for number, text in enumerate(texts):
            party, reference = (texts[number - back] * (number % 25 == back) for back in (1, 2))
            rows.writerow([number, "2024-02-06", "Rent", party, reference, text, "1.00", ""])
            rows.writerow([number, "2024-02-06", "Bank", party, reference, "", "", "1.00"])
    export = read_export(path)
    operator, known = operator_of(export, language=language, words=APPROVED), vocabulary(language, APPROVED)
    books = deidentify(combine([Layer("books", 0, export)], operator.chart(), "USD").books, operator, vault())
    memos = books.postings["memo"].drop_nulls().unique().to_list()
    assert len(memos) > len(texts) / 2
    return leaks_in(memos, layers(of_operator(operator, known, [export]), Words((known,))))


@pytest.mark.slow
@pytest.mark.parametrize("language", get_args(Language))
def test_nor_do_they_when_they_know_the_export_and_words_are_approved(language, tmp_path):
    assert refused(language, jumbles(language, 1000), tmp_path) == []


def test_a_word_that_is_a_name_without_its_accents_and_a_masked_card_stop_no_build(tmp_path):
    assert refused("sv", ["Förs Avg", "Card x-x-x-x 1234"], tmp_path) == []


@pytest.mark.parametrize("language", get_args(Language))
def test_no_allowed_word_is_a_stranger_to_the_scans(language):
    known = vocabulary(language)
    plain = pl.Series("word", sorted(known.anywhere)).to_frame().select(folded(pl.col("word"))).to_series()
    assert Words((known,)).strangers(plain).to_list() == []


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
