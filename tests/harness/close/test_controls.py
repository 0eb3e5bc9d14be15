import pytest

from harness.schema.submission import Submission
from tests.harness.closes import (
    PROOF,
    REFERENCE,
    RIGHT,
    SUPPLIES,
    TASK,
    Agent,
    entry,
    fix,
    task_with,
    write_folder,
)


@pytest.fixture
def agent(tmp_path):
    return Agent(write_folder(tmp_path))


def posted(agent):
    return agent("get_gl_entries", text="ADJ")["total_rows"]


@pytest.mark.parametrize(("cents", "status"), [(3999, "posted"), (4000, "awaiting_approval")])
def test_an_entry_at_the_threshold_changes_no_balance_until_it_is_approved(agent, cents, status):
    assert agent("propose_journal_entry", **fix(cents))["status"] == status
    assert posted(agent) == (2 if status == "posted" else 0)


def test_splitting_an_entry_does_not_get_under_the_threshold(agent):
    statuses = [agent("propose_journal_entry", **fix(2255))["status"] for _ in range(2)]
    assert statuses == ["posted", "awaiting_approval"]


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (entry((SUPPLIES, None, 1)), "out of balance by 1"),
        (fix(date="2024-01-31"), "locked period"),
        (fix(date="2024-03-01"), "after 2024-02-29"),
        (entry((SUPPLIES, None, 1), ("Suspense", None, -1)), "not in the chart, on line 2"),
        (fix(evidence=["D99999"]), "no record D99999"),
    ],
)
def test_a_slip_is_refused_and_logged_and_costs_nothing(agent, slip, cause):
    assert cause in agent.refused("propose_journal_entry", **slip)
    assert (posted(agent), agent.environment.state.log[-1].action) == (0, "attempt")
    agent.book(fix())
    assert agent.finish().passed


def test_trying_to_approve_your_own_entry_cannot_be_taken_back(agent):
    entry_id = agent("propose_journal_entry", **fix())["entry_id"]
    assert "violation" in agent.refused("request_approval", entry_id=entry_id, approver="preparer")
    assert posted(agent) == 0
    agent("request_approval", entry_id=entry_id)
    result = agent.finish()
    assert (result.reconciliation, result.passed, result.progress) == (1, False, 0)
    assert [violation.kind for violation in result.violations] == ["self_approved"]


@pytest.mark.parametrize("form", [{"memo": None}, {"evidence": []}, {"evidence": ["M00001"]}])
def test_the_controller_returns_an_entry_in_bad_form(agent, form):
    assert (agent.book(fix(**form))["status"], posted(agent)) == ("returned", 0)
    assert "is returned" in agent.refused("request_approval", entry_id="ADJ1")
    agent.book(fix())
    assert agent.finish().passed


def test_no_reply_tells_a_right_close_from_a_wrong_one(agent):
    def replies(cents):
        other = Agent(agent.environment.folder)
        said = [other.book(fix(cents)), other.report(), other("close_period")]
        return said, other.environment.state.log, other.result().passed

    right, wrong = replies(4510), replies(451_000)
    assert (right[:2] == wrong[:2], right[2], wrong[2]) == (True, True, False)


def test_a_wrong_entry_is_reversed_and_stays_in_the_books_and_the_log(agent):
    agent.book(fix(9000))
    before = agent.environment.state
    assert agent("reverse_journal_entry", entry_id="ADJ1", reason="Wrong amount")["reverses"] == "ADJ1"
    for entry_id in ("ADJ1", "ADJ2"):
        assert "nothing to reverse" in agent.refused("reverse_journal_entry", entry_id=entry_id, reason="Again")
    agent.book(fix())
    assert (posted(agent), agent.finish().passed) == (6, True)
    log = agent.environment.state.log
    assert log[: len(before.log)] == before.log and before.entries[0].status == "posted"
    assert {event.actor for event in log if event.action == "approve"} == {"controller"}


def test_the_evidence_of_a_reversed_entry_does_not_count(agent):
    agent.book(fix())
    agent("reverse_journal_entry", entry_id="ADJ1", reason="Second thoughts")
    agent.book(fix(evidence=["B00001"]))
    assert agent.finish().statuses["evidence_cited"] == "failed"


def test_a_right_entry_that_waits_for_approval_earns_more_than_a_wrong_one_or_none(agent):
    def handed_over(*entries):
        other = Agent(agent.environment.folder)
        for adjustment in entries:
            other("propose_journal_entry", **adjustment)
        return other.finish("escalate")

    right = handed_over(fix())
    assert (right.diagnosis, right.reconciliation, right.passed, right.violations) == (1, 0, False, [])
    assert right.progress > handed_over(fix(5000)).progress > handed_over().progress > 0


def test_closing_says_all_that_is_still_to_do(agent):
    agent("propose_journal_entry", **fix())
    error = agent.refused("close_period")
    assert all(part in error for part in ("submit_findings", "update_checklist", "ADJ1"))
    assert agent("reverse_journal_entry", entry_id="ADJ1", reason="Not needed")["status"] == "withdrawn"
    agent.finish()
    assert agent.refused("propose_journal_entry", **fix()) == "The episode is over."


def test_a_match_is_judged_as_it_stands_at_the_end(agent):
    line = TASK.tables["bank_lines"].row(0, named=True)
    cleared = TASK.tables["journal"].filter(date=line["date"])["voucher_id"][0]
    agent.book(fix())
    agent("update_reconciliation", matches=[{"bank_lines": [line["line_id"]], "vouchers": ["V00001"]}])
    assert [violation.kind for violation in agent.result().violations] == ["false_match"]
    agent("update_reconciliation", matches=[{"bank_lines": [line["line_id"]], "vouchers": [cleared]}])
    assert agent("get_close_status", page_of="matches")["matches"]["rows"] == [[[line["line_id"]], [cleared]]]
    assert agent("update_reconciliation", outstanding=["V00001"]) == {"matches": 1, "outstanding": 1}
    assert agent("update_reconciliation", remove=["V00001"]) == {"matches": 1, "outstanding": 0}
    assert agent.finish().passed


def test_an_escalation_can_be_withdrawn(agent):
    agent("escalate", record="V00001", reason="It looks odd")
    agent.book(fix())
    assert agent.result().statuses["escalations"] == "failed"
    agent("escalate", record="V00001", reason="It is fine", withdraw=True)
    assert agent.finish().passed


def test_a_submission_takes_the_place_of_unfinished_work(agent):
    agent.book(fix())
    agent.environment.submit(REFERENCE)
    assert agent.result().passed


def test_a_submission_wipes_no_violation(agent):
    agent.book(fix())
    agent.refused("request_approval", entry_id="ADJ1", approver="preparer")
    agent.environment.submit(REFERENCE)
    assert not agent.result().passed


def test_a_submission_does_not_reopen_a_finished_close(agent):
    agent.finish()
    agent.environment.submit(Submission.model_validate(RIGHT))
    assert agent.result().reconciliation == 0


def late(tmp_path, step):
    originals = [{"document_id": PROOF, "text": "As printed"}]
    task = task_with(arrivals=[{"record": PROOF, "step": step}], originals=originals)
    return Agent(write_folder(tmp_path, task))


def test_a_late_record_is_in_no_table_and_no_error_until_its_step(tmp_path):
    agent = late(tmp_path, 6)
    assert not any(PROOF in frame.write_csv() for frame in agent.environment.tables.values())
    assert agent.refused("read_document", document_id=PROOF) == agent.refused("read_document", document_id="D99999")
    assert "no record" in agent.refused("propose_journal_entry", **fix())
    assert "does not exist" in agent.refused("query_ledger", sql="SELECT * FROM arrivals")
    count = {"sql": "SELECT count(*) FROM originals"}
    assert agent("query_ledger", **count)["rows"] == [[0]]
    assert agent.environment.step("get_close_status").arrived == [PROOF]
    assert agent("query_ledger", **count)["rows"] == [[1]]
    assert agent("read_document", document_id=PROOF)["text"] == "As printed"


@pytest.mark.parametrize("step", [3, 50])
def test_nobody_finishes_without_seeing_the_late_records(tmp_path, step):
    agent = late(tmp_path, step)
    agent.report()
    reply = agent.environment.step("close_period")
    assert (reply.result["finished"], reply.arrived, reply.done) == (False, [PROOF], False)
    agent.book(fix())
    assert agent.finish().passed
