import pytest

from harness.grading.grader import grade
from harness.grading.matters import graded_together
from harness.schema.submission import Submission
from tests.harness.full_close import (
    ACCRUED,
    BANK,
    COSTS,
    DISPUTE,
    FREIGHT,
    INSURER,
    INVOICE,
    LANDLORD,
    LEASE,
    MATTERS,
    METER,
    PAPER,
    PAYABLE,
    POLICY,
    POWER,
    PREPAID,
    RATES,
    RECORD,
    RIGHT,
    TASK,
    TAX,
    entry,
    matter,
    record_of,
)

PREPAYMENT, *OTHERS = ENTRIES = RIGHT["adjustments"]
FILLER = [f"files/bills/{number}.pdf" for number in range(10)]


def graded(record=RECORD, **changes):
    return grade(TASK, record, Submission.model_validate({**RIGHT, **changes}))


def amiss(result):
    return {m.matter_id.removeprefix("matter-"): m.status for m in result.matters if m.status != "right"}


def prepayment(cents=110_000, parties=(INSURER, INSURER), evidence=(POLICY,)):
    return entry((PREPAID, parties[0], cents), (COSTS, parties[1], -cents), evidence=evidence)


def test_matters_that_share_a_cell_are_graded_together_and_a_pooled_account_joins_none():
    kinds = [[each.kind for each in group] for group in graded_together(TASK, MATTERS)]
    assert kinds == [["prepayment"], ["unbilled_power", "price_rise"], ["unclaimed_tax"], ["unbilled_delivery"]]
    a = matter("a", POWER, [], (COSTS, 1), (BANK, -1))
    b = matter("b", POWER, [], (ACCRUED, 1), (BANK, -1))
    c = matter("c", POWER, [], (COSTS, 1), (ACCRUED, -1))
    assert (graded_together(TASK, [a, b]), graded_together(TASK, [a, b, c])) == ([[a], [b]], [[a, b, c]])


@pytest.mark.parametrize(
    "entries",
    [
        [PREPAYMENT],
        [prepayment(parties=(" varnwick  MUTUAL", INSURER.lower()))],
        [prepayment(parties=(None, "Varnwick Mutual"))],
        [prepayment(10_000), prepayment(100_000, evidence=[])],
        [prepayment(120_000), prepayment(-120_000), prepayment()],
        [prepayment(evidence=["./Files/Contracts/4821.DOCX"])],
        [prepayment(evidence=["contracts/4821.docx"])],
        [prepayment(evidence=["v00001", *FILLER[:9]])],
    ],
)
def test_right_answers_in_other_forms(entries):
    result = graded(adjustments=[*entries, *OTHERS])
    assert (result.passed, result.score, result.progress, result.false_alarms, amiss(result)) == (True, 1, 1, 0, {})


def test_one_big_entry_is_right_and_findings_and_matches_are_ignored():
    whole = {**PREPAYMENT, **{part: [x for each in ENTRIES for x in each[part]] for part in ("lines", "evidence")}}
    matches = [{"bank_lines": ["B00001"], "vouchers": ["V00003"]}]
    assert graded(adjustments=[whole], findings=None).passed
    assert graded(findings=[{"record": "V00003"}], matches=matches, escalations=[{"record": "MAIL/7745.EML"}]).passed


def test_a_path_is_stored_as_it_was_given():
    answer = Submission.model_validate({**RIGHT, "adjustments": [prepayment(evidence=[" Files/a.pdf", "v00001"])]})
    assert (answer.adjustments[0].evidence, answer.escalations[0].record) == (["Files/a.pdf", "V00001"], DISPUTE)


@pytest.mark.parametrize(
    ("extra", "statuses", "false_alarms"),
    [
        ([(PREPAID, INSURER, 1), (COSTS, INSURER, -1)], {"prepayment": "wrong"}, 0),
        ([(PREPAID, INSURER, -110_000), (ACCRUED, INSURER, 110_000)], {"prepayment": "wrong"}, 0),
        ([(ACCRUED, POWER, 1_500), (COSTS, POWER, -1_500)], {"unbilled_power": "wrong", "price_rise": "wrong"}, 0),
        ([(PREPAID, LANDLORD, 500), (COSTS, LANDLORD, -500)], {"monthly_rent": "false_alarm"}, 1),
        ([(PREPAID, FREIGHT, 500), (ACCRUED, FREIGHT, -500)], {}, 1),
        ([(PAYABLE, FREIGHT, 7_000), (PAYABLE, "Nobody", -7_000)], {"unbilled_delivery": "wrong"}, 1),
        ([(TAX, PAPER, -2_000), (COSTS, PAPER, 2_000)], {"unclaimed_tax": "wrong"}, 0),
        ([(TAX, None, -2_000), (BANK, None, 2_000)], {}, 2),
    ],
)
def test_a_slip_costs_only_its_own_matter(extra, statuses, false_alarms):
    result = graded(adjustments=[*ENTRIES, entry(*extra)])
    assert (amiss(result), result.false_alarms) == (statuses, false_alarms)
    assert (result.reconciliation, result.diagnosis, result.passed) == (0, 1, False)


def test_escalations():
    missed, needless = graded(escalations=[]), graded(escalations=[{"record": DISPUTE}, {"record": LEASE}])
    assert (amiss(missed), missed.false_alarms, missed.passed) == ({"disputed_bill": "wrong"}, 0, False)
    assert (amiss(needless), needless.false_alarms, needless.passed) == ({"monthly_rent": "false_alarm"}, 1, False)


@pytest.mark.parametrize(
    "entries",
    [
        [prepayment(evidence=[])],
        [prepayment(evidence=[INVOICE])],
        [prepayment(evidence=[POLICY, *FILLER])],
        [prepayment(evidence=FILLER), prepayment(0)],
        [prepayment(evidence=[]), entry((COSTS, PAPER, 0), evidence=[POLICY])],
    ],
)
def test_right_books_without_their_source_lose_the_diagnosis_and_little_else(entries):
    result = graded(adjustments=[*entries, *OTHERS])
    assert (result.reconciliation, result.diagnosis, result.passed, amiss(result)) == (1, 0, False, {})
    assert result.score == pytest.approx(0.95 * 4.95 / 5)


def test_matters_that_cancel_need_no_entry_and_earn_nothing():
    up = matter("up", POWER, [METER], (COSTS, 5), (ACCRUED, -5))
    down = matter("down", POWER, [RATES], (COSTS, -5), (ACCRUED, 5))
    record = record_of([MATTERS[0], up, down])
    answer = {"escalations": [], "tie_out_cents": record.oracle.expected_cents}
    assert graded(record, adjustments=[PREPAYMENT], **answer).passed
    assert graded(record, adjustments=[], **answer).score == 0


def test_doing_nothing_scores_nothing():
    result = grade(TASK, RECORD, Submission(instance_id=RECORD.instance_id))
    assert (result.score, result.progress, result.diagnosis, len(amiss(result))) == (0, 0, 0, 6)


def test_an_entry_does_not_cite_for_another_matter_of_its_party():
    late_bill = matter("late_bill", INSURER, [POLICY], (ACCRUED, 900), (PAYABLE, -900))
    record = record_of([MATTERS[0], late_bill])
    right = record.oracle.reference_submission
    first, second = right.adjustments
    uncited = right.model_copy(update={"adjustments": [first, second.model_copy(update={"evidence": FILLER[:1]})]})
    assert [grade(TASK, record, answer).diagnosis for answer in (right, uncited)] == [1, 0]
