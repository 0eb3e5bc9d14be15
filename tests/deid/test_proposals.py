from deid.loss import word_loss
from deid.proposals import accepted
from tests.deid.rewriting import DAY, books_of, cleaned, party, vault
from tests.deid.test_loss import OPERATOR

MEMOS = ["Order Zundra paper", "ZUNDRA invoice", "Refund from Zundra", "Invoice, Vrellmo", "Invoice, Vrellmo"]
PEOPLE = ["Refund to Oscar Brandvik", "Refund to Oscar Oddleif"] * 3


def proposals(books, operator=OPERATOR):
    return word_loss(books, operator, vault()).proposals


def test_a_name_that_recurs_on_lines_without_a_party_is_proposed():
    named = [{"party": "Quillon Paper", "memo": "zarfs"}] * 3
    found = proposals(books_of([*({"memo": memo} for memo in MEMOS + PEOPLE), *named]))
    assert found.select("kind", "name", "same_as", "count").rows() == [
        ("party", name, None, 3) for name in ("Oscar Brandvik", "Oscar Oddleif", "Zundra")
    ]
    assert set(found["examples"][2]) == set(MEMOS[:3])


def test_a_spelling_with_all_the_words_of_an_earlier_party_is_proposed_as_its_alias():
    names = ["Jörvik Paper Ltd", "Quillon Paper", "Quillon Paints", "JORVIK PAPER (WEB)", "Paper, Jörvik"]
    found = proposals(books_of([{"party": name} for name in names]))
    assert found.select("kind", "name", "same_as").rows() == [("alias", name, names[0]) for name in names[3:]]


def test_accepted_proposals_give_one_token_everywhere_and_are_not_proposed_again():
    line = {"account": "Sundries", "date": DAY, "amount_cents": 100}
    books = books_of(
        [{"party": "Orsolt Brandvik"}, *({"memo": memo} for memo in MEMOS)],
        statement_lines=[line | {"description": "ZUNDRA 4411"}],
        invoices=[{"party": "Brandvik Orsolt Trading"}],
    )
    settings = accepted(OPERATOR, proposals(books).select("name", "same_as").rows())
    assert settings == {"identities": ["Zundra"], "aliases": {"Brandvik Orsolt Trading": "Orsolt Brandvik"}}
    after = cleaned(books, **settings)
    assert all(
        party("Zundra") in text for text in [*after.postings["memo"][1:4], *after.statement_lines["description"]]
    )
    assert after.invoices["party"][0] == after.postings["party"][0] == party("Orsolt Brandvik")
    assert proposals(books, OPERATOR.model_copy(update=settings)).is_empty()
