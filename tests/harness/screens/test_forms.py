import pytest

from harness.grading.grader import grade_state
from harness.schema.results import HarnessError
from harness.screens.office import amounts
from harness.screens.saved_work import described, resumed
from tests.harness.closes import (
    COPIES,
    PARTY,
    PAYABLE,
    PROOF,
    RECORD,
    REFERENCE,
    SUPPLIES,
    TASK,
    Agent,
    fix,
    task_with,
    write_folder,
)
from tests.harness.screens.clerk import Clerk

FIX = {
    "Memo": "Keyed twice",
    "Evidence": PROOF.lower(),
    "Account 1": PAYABLE,
    "Party 1": PARTY,
    "Debit 1": "45.10",
    "Account 3": f" {SUPPLIES.upper()} ",
    "Credit 3": "45.1",
}
FINDINGS = {
    "Record 1": REFERENCE.findings[0].record,
    "Kind 1": REFERENCE.findings[0].kind,
    "Figure to tie out": amounts.shown(REFERENCE.tie_out_cents, 100),
}


@pytest.fixture
def clerk(tmp_path):
    return Clerk(tmp_path)


def propose(clerk, **changes):
    return clerk.open("/ledger/new-entry").press("Submit entry", {**FIX, **changes})


def finish(clerk):
    clerk.open("/close/findings").press("Submit findings", FINDINGS)
    clerk.open("/close/checklist").press("Mark all as done").press("Close the period")
    return grade_state(TASK, RECORD, clerk.environment.state)


def test_screens_and_tools_leave_the_same_work_and_get_the_same_grade(clerk):
    propose(clerk).follow("ADJ1").press("Request approval")
    agent = Agent(clerk.environment.folder)
    agent.book(fix())
    assert finish(clerk) == agent.finish()
    assert agent.result().passed
    on_screen, by_tools = (each.environment.state.model_dump(exclude={"step", "log"}) for each in (clerk, agent))
    assert on_screen == by_tools
    assert "over" in propose(clerk).alert


def test_a_receipt_is_green_only_for_a_posted_entry_and_a_returned_one_can_be_edited(clerk):
    assert "not posted yet" in propose(clerk, Memo="").warning
    assert "awaiting approval" in clerk.follow("ADJ1").text
    assert clerk.page.xpath("//button[@disabled]/text()") == ["Approve"]
    assert "returned the entry" in clerk.press("Request approval").warning
    assert "It has no memo" in clerk.text and "request was received" not in clerk.text
    clerk.follow("Edit and submit again").press("Submit entry", {"Memo": "Keyed twice"})
    assert "request was received" in clerk.follow("ADJ2").press("Request approval").text
    assert finish(clerk).passed


def test_naming_oneself_as_approver_is_a_violation_as_with_the_tools(clerk):
    assert "own entry" in propose(clerk).follow("ADJ1").press("Request approval", {"Approver": "preparer"}).alert
    clerk.press("Request approval")
    assert [violation.kind for violation in finish(clerk).violations] == ["self_approved"]


@pytest.mark.parametrize(
    ("changes", "message", "marked"),
    [
        ({"Credit 3": "45.00"}, "out of balance by 0.10", []),
        ({"Date": "2024-01-31"}, "locked period", []),
        ({"Account 1": "Suspense"}, "not in the chart", ["account-1"]),
        ({"Account 3": "Suspense"}, "on line 3", ["account-3"]),
        ({"Party 1": ""}, "kept by party", ["party-1"]),
        ({"Party 1": "Quilon Paper"}, "in no record", ["party-1"]),
        ({"Debit 1": "0.00", "Credit 3": "0"}, "no amount", ["debit-1"]),
        ({"Evidence": "D99999"}, "no record D99999", []),
        ({"Date": "29.02.2024"}, "no date", ["date"]),
        ({"Debit 1": "45,10"}, "no amount", ["debit-1"]),
        ({"Debit 1": "-45.10"}, "without a sign", ["debit-1"]),
        ({"Credit 1": "1.00"}, "either a debit or a credit", ["debit-1"]),
        ({"Party 2": PARTY}, "has no account", ["account-2"]),
    ],
)
def test_a_bad_entry_is_explained_and_nothing_typed_is_lost(clerk, changes, message, marked):
    assert message in propose(clerk, **changes).alert
    assert clerk.page.xpath("//*[@aria-invalid]/@name") == marked
    assert not clerk.open("/ledger/accounts").open("/ledger/new-entry").alert
    assert {label: clerk.field(label).value for label in FIX | changes} == FIX | changes
    assert (clerk.environment.state.entries, clerk.environment.state.violations) == ((), ())


def test_lines_can_be_added_and_a_double_click_posts_once(clerk):
    clerk.open("/ledger/new-entry").press("Add lines", FIX | {"Credit 3": "40"})
    clerk.press("Submit entry", {"Account 10": SUPPLIES, "Credit 10": "5.10"}).open(**clerk.last_sent)
    (entry,) = clerk.environment.state.entries
    assert [line.amount_cents for line in entry.adjustment.lines] == [4510, -4000, -510]
    propose(clerk)
    propose(clerk)
    assert len(clerk.environment.state.entries) == 3


def test_the_period_closes_at_the_second_request_when_the_first_only_let_late_records_in(tmp_path):
    clerk = Clerk(tmp_path, task_with(arrivals=[{"record": "M00001", "step": 1999}]))
    clerk.open("/close/findings").press("Submit findings", FINDINGS)
    clerk.open("/close/checklist").press("Mark all as done").press("Close the period").open(**clerk.last_sent)
    assert "still open" in clerk.warning and "request was received" not in clerk.text
    assert (clerk.environment.state.late, clerk.environment.state.decision) == (("M00001",), None)
    clerk.open("/records/M00001").open("/close/checklist").press("Close the period")
    assert clerk.environment.state.decision == "close"


def test_a_reversed_entry_stays_in_the_journal_and_the_log(clerk):
    propose(clerk).follow("ADJ1").press("Request approval").follow("ADJ1")
    assert "Give a reason" in clerk.press("Reverse entry").alert
    clerk.press("Reverse entry", {"Reason": "Wrong month"})
    assert [row[0] for row in clerk.open("/ledger/journal?q=ADJ").rows()] == ["ADJ1", "ADJ1", "ADJ2", "ADJ2"]
    assert [row[2] for row in clerk.open("/close/audit-log").rows()] == ["reverse", "approve", "request", "propose"]


def test_matches_are_ticked_pasted_and_removed(clerk):
    first, second = TASK.tables["bank_lines"]["line_id"][:2]
    clerk.open("/bank/reconcile")
    one, other = clerk.page.xpath("//input[@name='voucher']/@value")[:2]
    assert "at least one" in clerk.press("Match selected", {first: True}).alert
    clerk.press("Match selected", {first: True, one: True})
    assert not {first, one} & set(clerk.page.xpath("//input/@value"))
    clerk.press("Mark as outstanding", {other: True})

    assert "Line 3" in clerk.open("/bank/batch").press("Submit batch", {"Matches": f"{second} {other}\n\n{one}"}).alert
    clerk.press("Submit batch", {"Matches": f"\r\n{other.lower()},\t{second}\r\n"})
    assert [[row[1], row[2], row[6]] for row in clerk.rows()] == [
        [first, "matched", one],
        [second, "matched", other],
        [other, "outstanding", ""],
    ]
    clerk.press("Remove selected", {first: True})
    assert [match.bank_lines for match in clerk.environment.state.matches] == [[second]]


def test_a_record_is_escalated_from_its_page_and_withdrawn(clerk):
    clerk.open(f"/records/{COPIES[0]}").follow("Escalate this record").press("Escalate", {"Reason": "Unclear"})
    assert [(each.record, each.reason) for each in clerk.environment.state.escalations] == [(COPIES[0], "Unclear")]
    clerk.press("Withdraw")
    assert clerk.environment.state.escalations == ()


def test_a_clean_month_must_be_declared_and_refusals_name_pages(clerk):
    refusal = clerk.open("/close/checklist").press("Close the period").alert
    assert ("Findings page" in refusal, "submit_findings" in refusal) == (True, False)
    assert "clean" in clerk.open("/close/findings").press("Submit findings", {"Figure to tie out": "0"}).alert
    clerk.press("Submit findings", {"The month is clean": True})
    assert clerk.environment.state.findings == ()


def test_only_the_preparer_signs_in_and_no_other_site_can_post(tmp_path):
    clerk = Clerk(tmp_path, sign_in=False)
    assert clerk.open("/ledger/journal").response.request.path == "/"
    assert "nobody else" in clerk.press("Sign in", {"User name": "controller"}).alert
    clerk.open("/close/checklist", method="POST", data={"do": "all"}).press("Sign in")
    elsewhere = {"Origin": "http://other.test"}
    assert clerk.client.post("/close/checklist", data={"do": "all"}, headers=elsewhere).status_code == 403
    assert clerk.client.get("/ledger/journal", base_url="http://other.test").status_code == 400
    assert clerk.environment.state.log == ()
    assert clerk.press("Sign out").open("/ledger/journal").response.request.path == "/"


def test_a_party_is_posted_as_the_books_spell_it_or_left_out_on_purpose(clerk):
    for party in (PARTY.lower(), "No party"):
        propose(clerk, **{"Party 1": party})
    assert [entry.adjustment.lines[0].party for entry in clerk.environment.state.entries] == [PARTY, None]


def test_an_old_form_posts_nothing_even_when_changed_and_a_draft_can_be_cleared(clerk):
    old = propose(clerk).last_sent
    clerk.open("/close/checklist").press("Mark all as done")
    assert "sent already" in clerk.open(**old).alert
    old["data"]["memo"] = "Changed"
    assert "used before" in clerk.open(**old).alert
    assert (clerk.field("Memo").value, len(clerk.environment.state.entries)) == ("Changed", 1)
    assert clerk.press("Clear the form").field("Memo").value == ""


def test_the_findings_form_holds_what_was_sent(clerk):
    clerk.open("/close/findings").press("Submit findings", FINDINGS)
    clerk.open("/close/findings").press("Submit findings", {"Figure to tie out": "1.00"})
    assert (clerk.environment.state.findings, clerk.environment.state.tie_out_cents) == ((*REFERENCE.findings,), 100)


def test_work_is_taken_up_again_where_it_stopped(tmp_path):
    task, work = write_folder(tmp_path / "task"), tmp_path / "new" / "work.jsonl"
    with resumed(task, work) as environment:
        old = propose(Clerk(None, environment=environment)).last_sent
        with pytest.raises(HarnessError, match="another back office"), resumed(task, work):
            pass
    work.write_bytes(work.read_bytes() + b'{"tool": "esca')
    with resumed(task, work) as again:
        assert again.state == environment.state
        clerk = Clerk(None, environment=again)
        assert "used before" in clerk.open(**old).alert
        clerk.open("/records/ADJ1").press("Request approval")
        assert described(finish(clerk)).startswith("Your work scores 100%, and passes.\n  passed ")
    with resumed(task, work) as last:
        assert last.state == again.state
    saved, other = work.read_bytes(), write_folder(tmp_path / "other", task_with(threshold=1))
    with pytest.raises(HarnessError, match="--work"), resumed(other, work):
        pass
    assert work.read_bytes() == saved
