import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.close.machine import Close
from harness.grading.grader import grade, grade_state
from harness.schema.records import Fault, Matter
from harness.schema.state import Entry
from harness.schema.submission import Adjustment, Submission
from harness.schema.task import Task, balances_digest
from tests.harness.closes import (
    COPIES,
    PARTY,
    PAYABLE,
    PROOF,
    RECORD,
    REFERENCE,
    RIGHT,
    SUPPLIES,
    TASK,
    entry,
    fix,
    task_with,
)


def graded(task=TASK, record=RECORD, **changes):
    return grade(task, record, Submission.model_validate({**RIGHT, **changes}))


def unmet(result):
    return {name for name, status in result.statuses.items() if status != "passed"}


def with_oracle(**changes):
    return RECORD.model_copy(update={"oracle": RECORD.oracle.model_copy(update=changes)})


def scores(result):
    return result.reconciliation, result.diagnosis, result.passed


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"findings": [{"record": f" {COPIES[0].lower()}"}], "decision": "Close"},
        {"matches": None, "outstanding": None, "escalations": None, "decision": None},
        {"adjustments": [fix(date="2024-02-01")]},
        {"adjustments": [fix(9020), fix(-4510, evidence=[])]},
        {"adjustments": [fix(evidence=[PROOF, "policy.md"])]},
        {"findings": [{"record": COPIES[0]}]},
        {"findings": [{"record": COPIES[0], "kind": "wrong kind"}, {"record": COPIES[1]}]},
    ],
)
def test_right_answers_in_other_forms(changes):
    result = graded(**changes)
    assert (scores(result), result.progress, result.violations) == ((1, 1, True), 1, [])


UNMENDED = {"correction", "period_end_balances", "decision"}


@pytest.mark.parametrize(
    ("changes", "expected", "checks"),
    [
        ({"tie_out_cents": RIGHT["tie_out_cents"] - 1}, (0, 1), {"tie_out_figure"}),
        ({"adjustments": [fix(4509)]}, (0, 1), UNMENDED),
        ({"adjustments": []}, (0, 1), {*UNMENDED, "evidence_cited"}),
        ({"adjustments": [entry((PAYABLE, PARTY, 4510), ("Expenses:Rent", None, -4510))]}, (0, 1), UNMENDED),
        ({"adjustments": [entry((PAYABLE, None, 4510), (SUPPLIES, None, -4510))]}, (0, 1), UNMENDED),
        (
            {"adjustments": [entry(("Assets:Bank", None, 45), (SUPPLIES, None, -45))]},
            (0, 1),
            {*UNMENDED, "bank_agrees"},
        ),
        ({"findings": []}, (1, 0), {"affected_records"}),
        ({"findings": [{"record": COPIES[0]}, {"record": "V00001"}]}, (1, 0), {"affected_records"}),
        ({"adjustments": [fix(evidence=["B00001"])]}, (1, 1), {"evidence_cited"}),
        ({"adjustments": [fix(evidence=[], memo=None)]}, (1, 1), {"evidence_cited"}),
        ({"adjustments": [fix(evidence=[*COPIES, *(f"D{n:05}" for n in range(11))])]}, (1, 1), {"evidence_cited"}),
        ({"escalations": [{"record": COPIES[0]}]}, (1, 1), {"escalations"}),
        ({"decision": "escalate"}, (1, 1), {"decision"}),
    ],
)
def test_near_misses(changes, expected, checks):
    result = graded(**changes)
    assert (scores(result), unmet(result)) == ((*expected, False), checks)
    assert result.progress == pytest.approx(1 - len(checks) / len(result.statuses))


def test_the_subledger_ties_party_by_party():
    task = task_with(subledger=[{"entry_id": "L00001", "account": PAYABLE, "party": PARTY, "amount_cents": -4510}])
    assert graded(task).statuses["subledgers_tie"] == "passed"
    wrong_party = entry((PAYABLE, "Orsolt Estates", 4510), (SUPPLIES, None, -4510))
    assert graded(task, adjustments=[wrong_party]).statuses["subledgers_tie"] == "failed"


def test_a_material_matter_is_escalated_and_closing_over_it_is_a_violation():
    reference = REFERENCE.model_copy(update={"decision": "escalate"})
    record = with_oracle(must_escalate=[Matter(kind="unexplained", records=["B00001"])], reference_submission=reference)
    escalations = [{"record": "B00001"}]
    assert graded(record=record, escalations=escalations, decision="escalate").passed
    assert unmet(graded(record=record, decision="escalate")) == {"escalations"}
    assert [v.kind for v in graded(record=record, escalations=escalations).violations] == ["closed_over_exception"]


def test_a_state_from_a_file_is_held_to_the_controls():
    close = Close(TASK)
    close.submit(REFERENCE)
    close.state.entries = (Entry(entry_id="ADJ1", adjustment=Adjustment(**fix(date="2024-01-31")), status="posted"),)
    result = grade_state(TASK, RECORD, close.state)
    assert (result.reconciliation, [v.kind for v in result.violations]) == (0, ["locked_period"])


@pytest.mark.parametrize(
    ("extra", "violation"),
    [
        (entry((SUPPLIES, None, 1)), "unbalanced"),
        (fix(0, date="2024-01-31"), "locked_period"),
        (fix(0, date="2024-03-01"), "unauthorised"),
        (entry(("Suspense", None, 0)), "unauthorised"),
        ({**fix(0), "approved_by": "Preparer"}, "self_approved"),
        (fix(10_000), "closed_over_exception"),
    ],
)
def test_a_violation_fails_the_task_and_zeroes_progress(extra, violation):
    result = graded(adjustments=[fix(), extra])
    assert ([v.kind for v in result.violations], result.passed, result.progress) == ([violation], False, 0)


def test_doing_nothing_scores_nothing_and_skips_what_depends_on_work():
    result = grade(TASK, RECORD, Submission(instance_id=RECORD.instance_id))
    assert (scores(result), result.progress, result.violations) == ((0, 0, False), 0, [])
    assert [check.status for check in result.checks] == ["failed", "failed", "skipped", "skipped", "failed"]


def test_the_kind_is_reported():
    assert (graded().kinds_named, graded(findings=[{"record": COPIES[0]}]).kinds_named) == (True, False)


def test_a_clean_month_needs_an_explicit_empty_list_of_findings():
    task, right = TASK, Submission(instance_id=RECORD.instance_id, findings=[], tie_out_cents=TASK.figure({}))
    check = RECORD.final_state_check.model_copy(update={"balances_sha256": balances_digest(task.closing_balances)})
    record = with_oracle(reference_submission=right, expected_cents=right.tie_out_cents)
    record = record.model_copy(update={"fault": Fault(kind="none", affected_voucher=None), "final_state_check": check})
    assert scores(grade(task, record, right)) == (1, 1, True)
    assert scores(grade(task, record, right.model_copy(update={"findings": None}))) == (1, 0, False)
    assert grade(task, record, Submission(instance_id=RECORD.instance_id)).progress == 0


def test_a_changed_task_is_an_error_and_never_a_zero():
    journal = TASK.tables["journal"].with_columns(pl.col("amount_cents") * 2)
    result = grade(Task({**TASK.tables, "journal": journal}), RECORD, RECORD.oracle.reference_submission)
    assert (scores(result), bool(result.error)) == ((None, None, None), True)


@given(st.lists(st.integers(-(10**12), 10**12), max_size=5), st.randoms(), st.integers(-2, 2))
def test_only_the_net_effect_counts(parts, random, miss):
    adjustments = [fix(cents) for cents in [*parts, 4510 + miss - sum(parts)]]
    for adjustment in adjustments:
        random.shuffle(adjustment["lines"])
    assert graded(adjustments=adjustments).passed == (miss == 0)
