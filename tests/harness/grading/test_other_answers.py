import pytest

from harness.grading.grader import grade
from harness.schema.records import OtherAnswer
from harness.schema.submission import Submission
from tests.harness.full_close import (
    ACCRUED,
    COSTS,
    FREIGHT,
    LANDLORD,
    LEASE,
    METER,
    NOTE,
    PAYABLE,
    POWER,
    PREPAID,
    RECORD,
    RIGHT,
    TASK,
    entry,
)
from tranches.assembly.reviewed import Reviewed


def accepting(kinds, other):
    answer = OtherAnswer(matter_ids=[f"matter-{kind}" for kind in kinds], lines=other["lines"])
    return Reviewed(other_answers={RECORD.instance_id: [answer]}).applied_to(RECORD)


def answer_with(party, other, result_change):
    kept = [each for each in RIGHT["adjustments"] if each["lines"][0]["party"] != party]
    changed = {"adjustments": [*kept, *[other] * bool(other["lines"])]}
    return Submission(**RIGHT | changed | {"tie_out_cents": RIGHT["tie_out_cents"] + result_change})


@pytest.mark.parametrize(
    ("kinds", "party", "lines", "source", "result_change"),
    [
        (["unbilled_delivery"], FREIGHT, [(COSTS, 7_000), (ACCRUED, -7_000)], NOTE, 0),
        (["unbilled_delivery"], FREIGHT, [], NOTE, 7_000),
        (["unbilled_power", "price_rise"], POWER, [(COSTS, 31_501), (ACCRUED, -31_501)], METER, -1),
        (["monthly_rent"], LANDLORD, [(PREPAID, 900), (COSTS, -900)], LEASE, 900),
    ],
)
def test_either_answer_passes_with_its_own_figure(kinds, party, lines, source, result_change):
    other = entry(*((account, party, cents) for account, cents in lines), evidence=[source])
    record, answer = accepting(kinds, other), answer_with(party, other, result_change)
    assert not grade(TASK, RECORD, answer).passed
    assert grade(TASK, record, answer).passed and grade(TASK, record, Submission(**RIGHT)).passed
    assert grade(TASK, record, answer_with(party, other, 0)).passed == (result_change == 0)


def test_a_third_answer_and_both_at_once_are_wrong():
    other = entry((COSTS, FREIGHT, 7_000), (ACCRUED, FREIGHT, -7_000), evidence=[NOTE])
    third = entry((COSTS, FREIGHT, 7_000), (ACCRUED, FREIGHT, -3_000), (PAYABLE, FREIGHT, -4_000), evidence=[NOTE])
    for answer in answer_with(FREIGHT, third, 0), answer_with(None, other, -7_000):
        result = grade(TASK, accepting(["unbilled_delivery"], other), answer)
        assert [each.matter_id for each in result.matters if each.status != "right"] == ["matter-unbilled_delivery"]
