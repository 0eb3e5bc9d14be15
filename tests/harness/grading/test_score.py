"""What `score` promises, on certified tasks of each level and on a full close."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.grading.grader import grade
from harness.schema.results import Result
from harness.schema.submission import Adjustment, Escalation, Finding, Line, Submission
from harness.schema.task import Task, balances_digest, combine
from tests.harness import closes, full_close
from tests.linked import linked_folder
from tests.tasks import folder_at

CASES = [
    (1, "omission", "period_close"),
    (2, "transposition", "bank_reconciliation"),
    (3, "unrecorded_bank_item", "bank_reconciliation"),
    (3, "discount_missed", "period_close"),
    "billing",
    "full close",
]


@pytest.fixture(scope="module", params=CASES, ids=str)
def case(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scored") / "task"
    if request.param == "full close":
        return full_close.TASK, full_close.RECORD
    if request.param == "billing":
        return linked_folder(folder, "wrong_units")
    record = folder_at(folder, *request.param)
    return Task.read(folder), record


def scored(case, **changes):
    task, record = case
    return grade(task, record, record.oracle.reference_submission.model_copy(update=changes)).score


def reference(case):
    return case[1].oracle.reference_submission


def other_decision(case):
    return "close" if reference(case).decision == "escalate" else "escalate"


def move(task, debit, credit, cents, party="Nobody"):
    lines = [Line(account=name, party=party, amount_cents=c) for name, c in ((debit, cents), (credit, -cents))]
    return Adjustment(date=task.terms.period_end, lines=lines)


@settings(max_examples=15)
@given(st.randoms())
def test_it_rises_with_each_right_entry_in_any_order(case, random):
    entries = random.sample(reference(case).adjustments, len(reference(case).adjustments))
    scores = [scored(case, adjustments=entries[:count]) for count in range(len(entries) + 1)]
    assert all(low < high for low, high in pairwise(scores)) and scores[0] >= 0 and scores[-1] == 1


@settings(max_examples=15)
@given(st.randoms(), st.integers(1, 10**7))
def test_at_any_stage_each_kind_of_mistake_lowers_it(case, random, cents):
    task, right = case[0], reference(case)
    entries = random.sample(right.adjustments, random.randint(1, len(right.adjustments)))
    stray = move(task, *random.sample(sorted(task.types.keys() - task.pooled), 2), cents)
    locked = stray.model_copy(update={"date": task.terms.period_start.replace(year=2000)})
    mistakes = [
        {"adjustments": [*entries, stray]},
        {"adjustments": [*entries, locked]},
        {"decision": other_decision(case)},
        {"escalations": [*right.escalations, Escalation(record="V99999")]},
    ]
    assert max(scored(case, **{"adjustments": entries, **each}) for each in mistakes) < scored(
        case, adjustments=entries
    )


@pytest.mark.parametrize("decision", ["close", "escalate"])
def test_no_default_earns_anything(case, decision):
    task, record = case
    idle = Submission(instance_id=record.instance_id, findings=[], tie_out_cents=task.figure({}), decision=decision)
    assert (grade(*case, idle).score, grade(*case, Submission(instance_id=record.instance_id)).score) == (0, 0)


def test_right_books_with_a_wrong_figure_or_no_citations_score_a_little_under_one(case):
    uncited = [entry.model_copy(update={"evidence": []}) for entry in reference(case).adjustments]
    assert scored(case, tie_out_cents=reference(case).tie_out_cents + 1) == 0.95
    assert 0.9 < scored(case, adjustments=uncited) < 0.95


def test_a_shotgun_scores_badly_even_when_it_holds_the_right_answer(case):
    task, right = case[0], reference(case)
    named = [f"V{number:05}" for number in range(1, 151)]
    accounts = sorted(task.types.keys() - task.pooled)
    guesses = [move(task, a, b, 100 + n, f"Party {n}") for n, (a, b) in enumerate([*pairwise(accounts)] * 10)]
    assert scored(case, adjustments=[*right.adjustments, *guesses]) < 0.35
    assert scored(case, escalations=[*right.escalations, *(Escalation(record=name) for name in named)]) < 0.1
    assert scored(case, adjustments=[], escalations=[], findings=[Finding(record=name) for name in named]) < 0.15


def test_it_rises_where_faults_share_accounts_and_cancel():
    task, supplies = closes.TASK, closes.SUPPLIES
    amounts = [("Assets:Bank", 500), ("Assets:Bank", -500), ("Assets:Bank", 300), ("Expenses:Rent", 500)]
    entries = [move(task, supplies, account, cents) for account, cents in amounts]
    effect = task.effect(line for entry in entries for line in entry.lines)
    digest = balances_digest(combine(task.closing_balances, effect))
    right = closes.REFERENCE.model_copy(update={"adjustments": entries})
    record = closes.RECORD.model_copy(
        update={
            "oracle": closes.RECORD.oracle.model_copy(update={"reference_submission": right}),
            "final_state_check": closes.RECORD.final_state_check.model_copy(update={"balances_sha256": digest}),
        }
    )
    scores = [scored((task, record), adjustments=entries[:count]) for count in range(5)]
    assert scores == pytest.approx([0.95 * (0.95 * count + 0.25) / 4.25 for count in range(5)])


def test_an_answer_that_was_not_graded():
    assert (Result(instance_id=None, invalid="late").score, Result.failure(None, "broken").score) == (0, None)
    assert Result.model_validate({"instance_id": "stored without a score", "passed": True}).score == 1
