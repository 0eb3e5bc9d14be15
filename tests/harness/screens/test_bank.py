"""The reconciliation's pages refuse what the policy forbids, by what is on screen alone."""

import datetime

import pytest

from harness.schema.tables import TABLES
from tests.harness.closes import SUPPLIES, TASK, task_with
from tests.harness.screens.clerk import Clerk, opened
from tests.tasks import folder_at

BANK, SAVINGS, DAY = "Assets:Bank", "Assets:Savings", datetime.date(2024, 2, 10)
ACCOUNTS = {number: BANK if number < 6 else SAVINGS for number in range(1, 7)}


@pytest.fixture
def clerk(tmp_path):
    """Line n and voucher n are for n units. The sixth are on another account."""
    lines, journal = [], []
    for n, account in ACCOUNTS.items():
        lines.append({"line_id": f"B0000{n}", "account": account, "date": DAY, "amount_cents": 100 * n, "items": 1})
        voucher = {"voucher_id": f"V0000{n}", "date": DAY, "voucher_kind": "ordinary"}
        journal += [{**voucher, "account": a, "amount_cents": c} for a, c in ((account, 100 * n), (SUPPLIES, -100 * n))]
    chart = [
        *TASK.tables["accounts"].to_dicts(),
        dict(zip(TABLES["accounts"], (SAVINGS, SAVINGS, "asset", "cash"), strict=True)),
    ]
    return Clerk(tmp_path, task_with(10**6, bank_lines=lines, journal=journal, accounts=chart))


def match(clerk, text, outstanding=""):
    return clerk.open("/bank/batch").press("Submit batch", {"Matches": text, "Outstanding at month end": outstanding})


def matched(clerk):
    return [[*each.bank_lines, *each.vouchers] for each in clerk.environment.state.matches]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ".join(f"B0000{n} V0000{n}" for n in range(1, 6)), "at most 4 bank lines"),
        ("B00001 V00003", "The bank shows 1.00 and the books 3.00, a difference of -2.00"),
        ("B00001 V00006", "V00006 is no voucher with an amount on that bank account"),
        ("B00001 V00001\n\nB00003 V00001 V00002", "Line 3 is refused, so nothing was matched. V00001 is in another"),
        ("B00009 V00001", "no bank line B00009"),
    ],
)
def test_a_match_that_the_policy_forbids_is_refused(clerk, text, message):
    assert message in match(clerk, text).alert
    assert (matched(clerk), clerk.field("Matches").value) == ([], text)


def test_ticks_stay_after_a_refusal_and_one_account_is_shown_at_a_time(clerk):
    assert "difference" in clerk.open("/bank/reconcile").press("Match selected", {"B00001": True, "V00002": True}).alert
    assert clerk.page.xpath("//input[@checked]/@value") == ["B00001", "V00002"]
    assert [row[-1] for row in clerk.rows("tfoot")] == ["15.00", "15.00"]
    assert [row[1] for row in clerk.press("Apply", {"Account": SAVINGS}).rows()] == ["B00006", "V00006"]


def test_only_the_ticked_row_is_removed(clerk):
    match(clerk, "B00001 V00001\nB00002 B00003 V00002 V00003", outstanding="V00001")
    assert clerk.rows()[1][-4:] == ["5.00", "B00003 V00002 V00003", "5.00", "0.00"]
    clerk.press("Remove selected", {"V00001": True})
    assert (len(matched(clerk)), clerk.environment.state.outstanding) == (2, ())
    clerk.press("Remove selected", {"B00002": True})
    assert matched(clerk) == [["B00001", "V00001"]]


def test_reversing_an_entry_removes_its_match_and_says_so(clerk):
    fields = {"Account 1": BANK, "Debit 1": "1", "Account 2": SUPPLIES, "Credit 2": "1"}
    clerk.open("/ledger/new-entry").press("Submit entry", fields)
    match(clerk, "B00001 ADJ1\nB00002 V00002")
    assert "match" in clerk.open("/records/ADJ1").press("Reverse entry", {"Reason": "Booked already"}).warning
    assert matched(clerk) == [["B00002", "V00002"]]
    assert clerk.open("/bank/reconcile?q=ADJ").rows() == []


@pytest.mark.parametrize("case", [(2, "none"), (2, "transposition"), (3, "unrecorded_bank_item")], ids=str)
def test_the_right_matches_are_taken_and_the_statement_adds_up(tmp_path, case):
    answer = folder_at(tmp_path, *case, "bank_reconciliation").oracle.reference_submission
    TASK.tables["arrivals"].write_parquet(tmp_path / "ledger/arrivals.parquet")
    clerk = Clerk(None, environment=opened(tmp_path))
    assert match(clerk, "\n".join(" ".join([*each.bank_lines, *each.vouchers]) for each in answer.matches)).alert == ""
    assert len(matched(clerk)) == len(answer.matches) > 0
    assert clerk.open("/bank/statement").rows()[-1] == ["Left unexplained", "0.00"]
