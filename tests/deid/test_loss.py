from books.operator import Operator
from deid.loss import word_loss
from tests.deid.rewriting import books_of, cleaned, shape, vault

OPERATOR = Operator(format_version=1, name="Zephrine Works", currency="USD")
BOOKS = books_of(
    [
        {"party": "Quillon Paper", "memo": "Invoice for zarfs from Quillon Paper"},
        {"party": "Quillon Paper", "memo": "Invoice for zarfs from Quillon Paper"},
        {"party": "Vantrell", "memo": "zarfs, Oscar"},
        {"party": "Rent for March"},
        {"account": "Wages", "memo": "sick leave"},
    ],
    [{"account": "Wages", "type": "expense", "role": "payroll"}],
)


def memos(texts, **options):
    books = books_of([{"party": "Quillon Paper", "memo": text} for text in texts])
    return list(map(shape, cleaned(books, **options).postings["memo"]))


def test_each_text_stands_beside_what_it_becomes():
    texts = word_loss(BOOKS, OPERATOR, vault()).texts
    assert [(kind, source, shape(new), count) for kind, source, new, count, _ in texts.rows()] == [
        ("label", "Sundries", "Sundries", 4),
        ("memo", "Invoice for zarfs from Quillon Paper", "Invoice for TEXT from PARTY", 2),
        ("description", "Rent for March", "PARTY Rent for March", 1),
        ("label", "Wages", "Wages", 1),
        ("memo", "sick leave", "", 1),
        ("memo", "zarfs, Oscar", "TEXT, TEXT", 1),
    ]


def test_hidden_words_come_commonest_first_with_their_contexts():
    loss = word_loss(BOOKS, OPERATOR, vault())
    examples = ["Invoice for zarfs from Quillon Paper", "zarfs, Oscar"]
    assert loss.words.rows() == [
        ("zarfs", 3, examples, ["Quillon Paper", "Vantrell"], 2, False, False),
        ("oscar", 1, ["zarfs, Oscar"], ["Vantrell"], 1, True, False),
    ]
    assert (loss.kept, loss.total) == (14, 18)
    assert word_loss(BOOKS, OPERATOR, vault(), restored=["zarfs"]).kept == 17


def test_books_without_lines_lose_nothing():
    empty = books_of([{}])
    empty = type(empty)(empty.postings.clear(), empty.accounts)
    assert word_loss(empty, OPERATOR, vault()).share_kept == 1


def test_an_approval_overrides_every_guess():
    texts = ["repairs by Screen Door", "SCREEN DOOR", "Oddleif Zarfs", "Mrs Zarfs", "zarfs12"]
    assert memos(texts) == ["repairs by TEXT", "TEXT", "TEXT", "TEXT", "REF"]
    kept = ["repairs by Screen Door", "SCREEN DOOR", "TEXT Zarfs", "TEXT Zarfs", "zarfs 12"]
    assert memos(texts, words=["screen", "door"], restored=["zarfs"]) == kept


def test_an_approval_yields_to_a_known_name_and_a_reported_leak():
    texts = ["Quillon Paper", "paper", "fee, quillon", "screen door", "door"]
    approved = ["quillon", "paper", "screen", "door"]
    assert memos(texts, restored=approved, reported=["Screen Door"]) == ["PARTY", "paper", "fee, TEXT", "TEXT", "door"]
