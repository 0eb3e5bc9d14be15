import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faults.inject import clean_task
from harness.grader import grade
from harness.records import Fault
from harness.submission import Submission
from harness.task import Task
from tests.ledgers import BILL, month_of, task_of

TASK, RECORD = task_of("duplicate", BILL)
RIGHT = RECORD.oracle.reference_submission.model_dump(mode="json")
SUPPLIES, PAYABLE, PARTY = "Expenses:Supplies", "Liabilities:Payable", "Quillon Paper"


def graded(**changes):
    return grade(TASK, RECORD, Submission.model_validate({**RIGHT, **changes}))


def entry(*lines, date="2024-02-29", evidence=("D00003",)):
    postings = [{"account": account, "party": party, "amount_cents": cents} for account, party, cents in lines]
    return {"date": date, "evidence": evidence, "lines": postings}


def fix(cents=4510, **fields):
    return entry((PAYABLE, PARTY, cents), (SUPPLIES, None, -cents), **fields)


def scores(result):
    return result.reconciliation, result.diagnosis, result.passed


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"adjustments": [fix(date="2024-02-01")]},
        {"adjustments": [fix(9020), fix(-4510, evidence=[])]},
        {"adjustments": [fix(evidence=["V00005", "policy.md"])]},
        {"findings": [{"record": "V00005"}]},
        {"findings": [{"record": "V00005", "kind": "wrong kind"}, {"record": "V00006"}]},
    ],
)
def test_right_answers_in_other_forms(changes):
    result = graded(**changes)
    assert (scores(result), result.progress, result.violations) == ((1, 1, True), 1, [])


@pytest.mark.parametrize(
    ("changes", "expected", "checks_passed"),
    [
        ({"tie_out_cents": RIGHT["tie_out_cents"] - 1}, (0, 1, False), 8),
        ({"adjustments": [fix(4509)]}, (0, 1, False), 6),
        ({"adjustments": []}, (0, 1, False), 5),
        ({"adjustments": [entry((PAYABLE, PARTY, 4510), ("Expenses:Rent", None, -4510))]}, (0, 1, False), 6),
        ({"adjustments": [entry((PAYABLE, None, 4510), (SUPPLIES, None, -4510))]}, (0, 1, False), 6),
        ({"findings": []}, (1, 0, False), 8),
        ({"findings": [{"record": "V00005"}, {"record": "V00004"}]}, (1, 0, False), 8),
        ({"adjustments": [fix(evidence=["B00001"])]}, (1, 1, False), 8),
        ({"adjustments": [fix(evidence=[f"D{n:05}" for n in range(11)])]}, (1, 1, False), 8),
        ({"decision": "escalate"}, (1, 1, False), 8),
    ],
)
def test_near_misses(changes, expected, checks_passed):
    result = graded(**changes)
    assert (scores(result), result.progress) == (expected, checks_passed / 9)


@pytest.mark.parametrize(
    ("extra", "violation"),
    [
        (entry((SUPPLIES, None, 1)), "unbalanced"),
        (fix(0, date="2024-01-31"), "locked_period"),
        (fix(0, date="2024-03-01"), "unauthorised"),
        (entry(("Suspense", None, 0)), "unauthorised"),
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
    assert (graded().kinds_named, graded(findings=[{"record": "V00005"}]).kinds_named) == (True, False)


def test_a_clean_month_needs_an_explicit_empty_list_of_findings():
    task = clean_task(month_of(), RECORD.instance_id, RECORD.oracle.measure)
    right = Submission(instance_id=RECORD.instance_id, findings=[], tie_out_cents=RECORD.oracle.expected_cents)
    oracle = RECORD.oracle.model_copy(update={"reference_submission": right})
    record = RECORD.model_copy(update={"fault": Fault(kind="none", affected_voucher=None), "oracle": oracle})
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
