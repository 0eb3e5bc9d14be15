import pytest

from books.intake.banking import banking
from books.intake.layers import Layer
from tests.books.formats import DAY, ENTRIES, IBAN, camt, tags
from tests.ledgers import read


def report(entries):
    return camt(entries).replace("BkToCstmrStmt", "BkToCstmrAcctRpt").replace("Stmt>", "Rpt>").replace("CLBD", "ITBD")


def notification(entries, summary=""):
    text = camt(entries).replace("BkToCstmrStmt", "BkToCstmrDbtCdtNtfctn").replace("Stmt>", "Ntfctn>")
    return text[: text.index("<Bal>")] + summary + text[text.index("<Ntry>") :]


@pytest.mark.parametrize(
    ("write", "format", "balances"), [(report, "camt.052", (500000, 389050)), (notification, "camt.054", (None, None))]
)
def test_reports_and_notifications_are_statements(write, format, balances):
    export = read(write(ENTRIES))
    assert (export.format, export.problems) == (format, [])
    assert export.statement_lines["amount_cents"].to_list() == [-123450, 12500]
    assert export.statements.select("opening_cents", "closing_cents").rows() == [balances]


@pytest.mark.parametrize(("debits", "problems"), [("1234.50", 0), ("1234.00", 1)])
def test_without_balances_the_stated_sums_are_checked(debits, problems):
    summary = tags(TxsSummry=tags(TtlNtries=tags(Sum="1359.50"), TtlDbtNtries=tags(Sum=debits)))
    assert len(read(notification(ENTRIES, summary)).problems) == problems


@pytest.mark.parametrize("batch", [0, 2])
def test_a_notification_never_replaces_a_statement(batch):
    entries = [(DAY, "Rent", -700), (DAY, "Sale", 300)]
    files = {1: camt(entries), batch: notification(entries[1:])}
    layers = [Layer(str(number), number, read(text), {IBAN: "Bank"}) for number, text in files.items()]
    assert banking(layers, "EUR").lines["amount_cents"].to_list() == [-700, 300]
