import datetime
from random import Random

import polars as pl
import pytest

from benchmarks.tasks.answers import variations
from harness.grading.answer_checks import false_matches, lists_the_outstanding, matches_every_line
from harness.grading.grader import grade
from harness.schema.records import Clearing
from harness.schema.submission import Match
from harness.schema.tables import TABLES
from harness.schema.task import Task
from tests.ledgers import BILL, task_of
from tests.tasks import task_at

BANK = "Assets:Bank"
_TASK, _RECORD = task_of("duplicate", BILL)


def day(number):
    return datetime.date(2024, 1, 31) + datetime.timedelta(days=number)


# Two fares of 5 and one of 7, and a fee. One fare clears alone, two in a batch, and the fee next month.
PAID = [("V1", 26, "Cab", 5), ("V2", 27, "Cab", 5), ("V3", 27, "Bus", 7), ("V4", 29, "Club", 9)]
LINES = [("B0", 1, None, 3, 1), ("B1", 28, "Cab", 5, 1), ("B2", 29, None, 12, 2), ("B3", 31, "Club", 9, 1)]
ROWS = {
    "journal": [
        (name, 1, day(at), BANK, party, -cents, "USD", None, None, "ordinary") for name, at, party, cents in PAID
    ],
    "bank_lines": [
        (name, BANK, day(at), -cents, "", party, None, "", items) for name, at, party, cents, items in LINES
    ],
    "outstanding_items": [("O1", BANK, day(0), "Cab", None, -3)],
}
TASK = Task({**_TASK.tables, **{name: pl.DataFrame(rows, TABLES[name], orient="row") for name, rows in ROWS.items()}})


def record(*unsettled):
    clearing = Clearing(days_late=3, unsettled=list(unsettled))
    return _RECORD.model_copy(update={"oracle": _RECORD.oracle.model_copy(update={"clearing": clearing})})


def matches(text):
    return [Match(bank_lines=a.split(), vouchers=b.split()) for a, b in (part.split("=") for part in text.split(","))]


@pytest.mark.parametrize(
    "text",
    ["B0=O1, B1=V1, B2=V2 V3", "B0=O1, B1=V2, B2=V3 V1", "B0 B1 B2=O1 V1 V2 V3, B3=V4", "B0=O1, B0=O1, B1 B2=V1 V2 V3"],
)
def test_every_matching_that_the_policy_allows_is_right(text):
    assert matches_every_line(TASK, record(), matches(text))
    assert lists_the_outstanding(TASK, record(), matches(text), ["V4"])
    assert not lists_the_outstanding(TASK, record(), matches(text), [])
    assert not lists_the_outstanding(TASK, record(), matches(text), ["V4", "V1"])


@pytest.mark.parametrize(
    ("text", "false"),
    [
        ("B1=V3", [0]),
        ("B1=V1, B2=V1 V3", [1]),
        ("B1=V1, B1=V2", [1]),
        ("B2=V3", [0]),
        ("B1=V1 V9", [0]),
        ("B9=V1", [0]),
    ],
)
def test_false_matches(text, false):
    assert false_matches(TASK, record(), matches(text)) == false


def test_a_transfer_may_be_in_a_joined_match_that_lacks_its_other_line():
    rows = {
        "journal": [
            ("V1", 2, day(26), "Savings", "Cab", 5, "USD", None, None, "ordinary"),
            ("V5", 1, day(9), "Savings", None, 2, "USD", None, None, "ordinary"),
        ],
        "bank_lines": [
            ("B4", "Savings", day(9), 2, "", None, None, "", 1),
            ("B5", "Savings", day(26), 5, "", None, None, "", 1),
        ],
        "accounts": [("Savings", "Savings", "asset", "cash")],
    }
    more = {name: TASK.tables[name].vstack(pl.DataFrame(rows[name], TABLES[name], orient="row")) for name in rows}
    assert false_matches(Task({**TASK.tables, **more}), record(), matches("B1 B4=V1 V5, B5=V1")) == []


def test_an_unsettled_batch_does_not_excuse_an_outstanding_item_of_another_amount():
    assert lists_the_outstanding(TASK, record("B2", "V2", "V3"), matches("B0=O1, B1=V2"), ["V4"])
    assert not lists_the_outstanding(TASK, record("B2", "V2", "V3"), matches("B0=O1, B1=V2"), [])


def test_an_unsettled_line_may_be_left_or_matched_to_its_correction_but_not_to_a_stranger():
    assert not matches_every_line(TASK, record(), matches("B0=O1, B1=V1"))
    assert matches_every_line(TASK, record("B2", "V3"), matches("B0=O1, B1=V1"))
    assert matches_every_line(TASK, record("B2", "V3"), matches("B0=O1, B1=V1, B2=V2 V3 ADJ1"))
    assert false_matches(TASK, record("B2", "V3"), matches("B2=O1")) == [0]


@pytest.mark.parametrize(
    ("level", "kind", "family"),
    [(2, "none", "bank_reconciliation"), (2, "wrong_party", None), (3, "duplicate_payment", "bank_reconciliation")],
)
def test_right_answers_in_other_forms_pass_and_near_misses_fail(level, kind, family):
    task, full = task_at(level, kind, family)
    cases = list(variations(task, full, Random(1)))
    assert len(cases) > 10
    assert [name for name, answer, passes in cases if grade(task, full, answer).passed != passes] == []
