import re

import polars as pl
import pytest
from faker import Faker
from hypothesis import given
from hypothesis import strategies as st

from books.vocabulary import vocabulary, words_of
from deid.key import Key
from deid.names import known_names
from deid.text import rewrite
from deid.tokens import Vault
from leak_audit.fixed import mask
from leak_audit.layers import layers
from leak_audit.originals import Originals
from tests.ledgers import OPERATOR

PARTIES = ["Clean Kitchen Ltd", "Bärlund's Deli", "Ysolde Printer"]
NAMES = known_names({name: f"PARTY_{n:016x}" for n, name in enumerate(PARTIES)}, {"INV-1023": "REF_" + "f" * 16})


def rewritten(*texts, **options):
    return rewrite(pl.Series(texts), NAMES, Vault(Key(b"k"), OPERATOR), range(2023, 2025), **options).to_list()


def shapes(*texts, **options):
    return [text and re.sub(r"_[0-9a-f]{16}", "", text) for text in rewritten(*texts, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "Rent for March 2024",
        "Jan 5, 2024 lunch",
        "Paid $1,200 on 2024-02-06, and 12.50 on 06/02/2024",
        "10 tickets, 5% fee, Q1 2024",
        "Phone bill",
        "Team Meeting",
        "Paid Annual Conference fee",
        "T-Shirts & stickers (we didn't order them)",
    ],
)
def test_business_text_stays(text):
    assert rewritten(text) == [text]


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("Lunch with Tavish Oddleif", "Lunch with TEXT"),
        ("Paid Bill for repairs", "Paid TEXT for repairs"),
        ("Phone Bill Oddleif", "Phone TEXT"),
        ("Gift for May", "Gift for TEXT"),
        ("refund tavish cash", "refund TEXT"),
        ("Lunch with Oddleif Van An", "Lunch with TEXT"),
        ("Rent, 12 Station Oddleif Road", "Rent, REF"),
        ("李雷 lunch", "TEXT lunch"),
        ("Rеnt", "TEXT"),
        ("email sales@office.com today", "email TEXT today"),
        ("see https://office.example/rent", "TEXT"),
        ("receipt office-rent.pdf", "receipt TEXT"),
        ("call +1 (415) 555-0134 today", "call +REF today"),
        ("call 06 12 34 56 78", "call REF"),
        ("DE89 3704 0044 0532 0130 00 rent", "REF rent"),
        ("card ending 2024", "card ending REF"),
        ("birthday 3 March 1985, or 1985-03-03", "birthday REF, or REF"),
        ("fee 5.00, balance 1,234.56", "fee 5.00, balance REF"),
        ("born 14.03 1987; DOB 4 May 81; birthday 12.03", "REF; REF; birthday REF"),
        ("call 0161 496.01 23", "call REF"),
        ("lunch at Sound Stage today", "lunch at TEXT today"),
        ("please phone Bill", "please phone TEXT"),
        ("=rent", "rent"),
        ("rent 🇹🇴", "rent"),
        ("printer paper", "TEXT paper"),
    ],
)
def test_everything_else_becomes_a_token(text, shape):
    assert shapes(text) == [shape]


@pytest.mark.parametrize(
    "mention", ["Clean Kitchen Ltd", "CLEAN KITCHEN", "clean-kitchen", "CleanKitchen", "Ｃléan Kit\u200bchen"]
)
def test_a_known_name_wins_however_it_is_written(mention):
    assert rewritten(f"Paid {mention} today") == [f"Paid PARTY_{0:016x} today"]


def test_a_reference_keeps_its_token_and_an_amount_is_not_taken_for_it():
    assert rewritten("inv 1023 for BARLUNDS DELI") == [f"REF_{'f' * 16} for PARTY_{1:016x}"]
    names = known_names({}, {"1001": "REF_x"})
    assert rewrite(pl.Series(["1001 for 10.01"]), names, Vault(Key(b"k"), OPERATOR), range(1))[0] == "REF_x for 10.01"


def test_a_token_is_never_glued_to_another():
    names = known_names({"S Kitchen": "PARTY_x"}, {})
    (text,) = rewrite(pl.Series(["Oddleif's Kitchen"]), names, Vault(Key(b"k"), OPERATOR), range(1))
    assert re.fullmatch("TEXT_[0-9a-f]{16} PARTY_x", text)


def test_an_account_keeps_its_code_but_not_a_card_number():
    assert shapes("4000 Sales", "Bank 4242", "12345678", accounts=True) == ["4000 Sales", "Bank REF", "REF"]


def test_a_text_does_not_depend_on_its_neighbours():
    texts = ["Oddleif", "Cash", "12", "May", "5 phone", "bill", "Clean", "Kitchen"]
    assert rewritten(*texts) == [rewritten(text)[0] for text in texts]


@pytest.mark.parametrize("locale", ["en_US", "en_IN", "de_DE", "fr_FR", "nl_NL", "sv_SE", "vi_VN", "ru_RU", "zh_CN"])
def test_no_part_of_a_strangers_full_name_survives(locale):
    fake = Faker(locale)
    fake.seed_instance(1)
    names = [f"{fake.first_name()} {fake.last_name()}" for _ in range(500)]
    texts = [f"Refund, {case(name)}, paid" for name in names for case in (str, str.upper, str.lower)]
    assert {word for shape in shapes(*texts) for word in words_of(shape)} == {"refund", "text", "paid"}


fragments = st.sampled_from(
    [
        *sorted(vocabulary().anywhere - vocabulary().standalone),
        *["phone", "Rent", "the", "cash", "I", "a", "didn't", "'s", "Oddleif", "é", "Clean", "Kitchen", "March"] * 5,
        *["5", "31st", "12", "2024", "1985", "Q1", "12.50", "$25", "2024-02", "1/2/2024", "4242", "123456.78"] * 8,
    ]
)
gaps = st.sampled_from([" "] * 8 + ["", ", ", ". ", "-", "/", "_", ":", ".", " (", "'", " & "])
LAYERS = layers(Originals())


@given(st.lists(st.lists(st.tuples(fragments, gaps), min_size=1, max_size=7), min_size=40, max_size=40))
def test_the_independent_scan_blocks_nothing_that_is_written(texts):
    for text in filter(None, rewritten(*("".join(word + gap for word, gap in text) for text in texts))):
        assert [hit for layer in LAYERS for hit in layer.hits(mask(text), False) if hit.blocking] == [], text


@given(st.lists(st.text(max_size=30), min_size=1, max_size=20))
def test_any_text_leaves_only_vocabulary_and_tokens(texts):
    for text in filter(None, rewritten(*texts)):
        assert set(words_of(mask(text))) <= vocabulary().anywhere
