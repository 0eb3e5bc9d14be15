import json
import re

from books.contracts import CONTRACT_BY_NAME
from pipeline.intake.stages import INGEST, VALIDATE
from pipeline.workspace.home import Workspace
from tests.ledgers import SHOP

# It closes the year with less rent than was booked.
CLOSED_SHORT = f"""{SHOP}
2024-03-31 Closing entry
    Income:Sales  $1,230.00
    Expenses:Rent  $-850.00
    Expenses:Supplies  $-55.10
    Equity:Retained Earnings
"""
ALWAYS = ["vouchers_balance", "accounts_exist", "totals_equal_source"]


def validated(tieout):
    workspace, token = Workspace(tieout.home), tieout.settings.parent.name
    with workspace.locked():
        INGEST.execute(workspace, token)
        return VALIDATE.execute(workspace, token)


def test_only_four_contracts_can_block():
    assert [name for name, contract in CONTRACT_BY_NAME.items() if contract.blocking] == [*ALWAYS, "stated_result"]


def test_a_warning_is_its_months_and_stops_nothing(tieout):
    tieout.add(CLOSED_SHORT)
    outcome = validated(tieout)
    assert outcome.failures == {}
    assert {month: (each.passed, list(each.failures)) for month, each in outcome.months.items()} == {
        "2024-01": (ALWAYS, []),
        "2024-02": (ALWAYS, []),
        "2024-03": (ALWAYS, ["stated_result"]),
    }
    assert outcome.months["2024-02"].counts == {"lines": 8, "accounts": 6}
    assert "a profit of 32490 cents by closing voucher" in tieout("inspect").out


def test_a_missing_account_blocks_and_fails_the_months_that_use_it(tieout):
    tieout.add()
    tieout.edit('"Expenses:Rent" =', '"Expenses:Lease" =')
    outcome = validated(tieout)
    assert list(outcome.failures) == ["accounts_exist"]
    assert outcome.failures["accounts_exist"].startswith("1 accounts are missing")
    assert [month for month, each in outcome.months.items() if each.failures] == ["2024-02", "2024-03"]


def test_warnings_leave_other_problems_and_go_once_mended(tieout):
    tieout.add(CLOSED_SHORT)
    Workspace(tieout.home).keep_failure(ValueError("what stopped another operator"))
    validated(tieout)
    assert "stated_result" in tieout("inspect").out
    tieout.add(CLOSED_SHORT.replace("$-850.00", "$-1,700.00"))
    assert validated(tieout).causes == []
    shown = tieout("inspect").out
    assert "another operator" in shown
    assert "stated_result" not in shown


def test_a_build_shows_warnings_without_a_cell(tieout):
    tieout.add(CLOSED_SHORT)
    token, run = tieout.settings.parent.name, tieout.build(2)
    (result,) = tieout.home.glob("builds/*/result.json")
    outcome = json.loads(result.read_text())["operators"][token]["validated_books"]
    assert outcome["causes"] == [f"{token} has warnings: stated_result in 1 month. `tieout inspect` shows which."]
    logs = b"".join(path.read_bytes() for path in (tieout.home / "dagster").rglob("*") if path.is_file())
    assert b"1 stated results differ" in logs and "stated_result in 1 month" in run.err
    months = VALIDATE.run(Workspace(tieout.home), token, tieout.folder).months
    shown = f"{run.out}{run.err}{outcome}{months}{logs.decode('latin-1')}"
    assert not re.search(r"a profit of|Retained|Expenses:|books\.journal|(?<![\w.])(32490|324\.90)(?![\w-])", shown)
    assert "32490" in (tieout.home / "work" / token / "validated_books" / "warnings.json").read_text()
