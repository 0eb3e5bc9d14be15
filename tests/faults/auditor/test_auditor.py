import datetime
from fractions import Fraction
from itertools import combinations
from math import ceil, floor

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faults.auditor import OutOfSteps, audit
from faults.auditor.items import Expectation, OnAccount, Piece
from faults.auditor.matching import Budget, match, subsets
from faults.auditor.sources import divided
from faults.proof.certify import Rejected, certified, proved
from harness.schema.tables import TABLES
from harness.schema.task import Task
from tests.ledgers import BILL, RENT, SHOP
from tests.tasks import case_at, small_case

COFFEE = "2024-02-11 Cafe\n  Expenses:Meals  $4.00\n  Assets:Bank\n"
DAY = datetime.date(2024, 2, 1)


def changed(task, **tables):
    return Task({**task.tables, **tables})


def every_leftover(claims, pieces):
    """By brute force."""
    if not pieces:
        return {frozenset(claims)}
    piece, *rest = pieces
    found = {left | {piece} for left in every_leftover(claims, rest)}
    for group in combinations(filter(piece.admits, claims), piece.items):
        if sum(claim.cents for claim in group) == piece.cents:
            found |= every_leftover([claim for claim in claims if claim not in group], rest)
    return found


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(1, 4)), max_size=7),
    st.lists(st.tuples(st.integers(0, 4), st.integers(1, 4)), max_size=4),
    st.integers(1, 3),
)
def test_the_search_finds_what_brute_force_finds(booked, banked, items):
    place, day = OnAccount("Bank", None), datetime.timedelta(days=1)
    claims = [Expectation(f"V{n}", place, DAY + at * day, None, None, cents) for n, (at, cents) in enumerate(booked)]
    pieces = [
        Piece((f"B{n}",), place, DAY + (at - 2) * day, DAY + at * day, None, None, cents + 2 * (items - 1), items)
        for n, (at, cents) in enumerate(banked)
    ]
    found = {frozenset()}
    for discrepancy in match(claims, pieces, str, Budget(10**6)).troubles:
        found = {left | more for left in found for more in discrepancy}
    possible = every_leftover(claims, pieces)
    fewest = min(len(left.intersection(pieces)) for left in possible)
    assert found == {left for left in possible if len(left.intersection(pieces)) == fewest}


def test_records_that_cannot_be_told_apart_are_all_accepted():
    task, record, policy = small_case("duplicate_payment", "2024-02-11.0000000", SHOP + COFFEE * 2)
    assert (len(record.fault.records), len(certified(task, record, policy).fault.records)) == (2, 3)


def test_a_second_coding_rule_gives_a_second_answer():
    task, record, policy = small_case("omission", RENT)
    assert certified(task, record, policy).certification.answers_found == 1
    row = "R00099", "Orsolt Estates", "document", "Expenses:Supplies"
    rules = pl.concat([task.tables["coding_rules"], pl.DataFrame([row], TABLES["coding_rules"], orient="row")])
    with pytest.raises(Rejected, match="second answer"):
        proved(changed(task, coding_rules=rules), record, policy)


def test_without_its_rule_a_fault_cannot_be_seen():
    task, record, policy = small_case("misclassification", RENT)
    with pytest.raises(Rejected, match="not the oracle's"):
        proved(changed(task, coding_rules=task.tables["coding_rules"].clear()), record, policy)


def test_a_task_whose_other_evidence_is_missing_has_no_answer():
    task, record, policy = small_case("duplicate", BILL)
    with pytest.raises(Rejected, match="no answer"):
        proved(changed(task, bank_lines=task.tables["bank_lines"].clear()), record, policy)


def test_a_record_that_names_the_wrong_voucher_is_rejected():
    task, record, policy = small_case("transposition", RENT)
    wrong = record.model_copy(update={"fault": record.fault.model_copy(update={"affected_voucher": "V00001"})})
    with pytest.raises(Rejected, match="other records"):
        proved(task, wrong, policy)


def test_the_step_budget_ends_the_search():
    task, _, policy = small_case("omission", RENT)
    with pytest.raises(OutOfSteps):
        audit(task, policy, steps=2)


def test_a_fault_that_a_baseline_finds_ships_only_at_level_1():
    assert certified(*small_case("duplicate", BILL)).certification.baselines_failed == []
    with pytest.raises(Rejected, match="the baseline"):
        certified(*small_case("duplicate", BILL, level=2))


@pytest.mark.parametrize("table", ["originals", "messages"])
def test_level_3_cannot_be_solved_without_its_prose(table):
    task, record, evidence = case_at(3, "discount_missed")
    assert 2 <= len(record.faults) <= 6
    with pytest.raises(Rejected):
        proved(changed(task, **{table: task.tables[table].clear()}), record, evidence.policy)


def test_the_evidence_of_any_look_alike_may_be_cited():
    task, record, policy = small_case("duplicate_payment", "2024-02-11.0000000", SHOP + COFFEE * 2)
    receipts = task.tables["documents"].filter(party="Cafe")["document_id"]
    assert (len(receipts), set(receipts) <= set(certified(task, record, policy).fault.evidence)) == (2, True)


def test_a_figure_that_the_corrections_do_not_give_is_rejected():
    task, record, policy = small_case("transposition", RENT)
    oracle = record.oracle.model_copy(update={"expected_cents": record.oracle.expected_cents + 1})
    with pytest.raises(Rejected, match="figure"):
        proved(task, record.model_copy(update={"oracle": oracle}), policy)


def test_the_rule_that_a_voucher_breaks_under_its_wrong_party_may_be_cited():
    text = SHOP + "2024-02-12 Orsolt Estates\n  Expenses:Rent  $70.00\n  Liabilities:Payable\n"
    task, record, policy = small_case("wrong_party", BILL, text)
    (rule,) = task.tables["coding_rules"].filter(party="Orsolt Estates")["rule_id"]
    assert rule in certified(task, record, policy).fault.evidence


def test_what_is_kept_of_one_task_is_not_used_for_other_tables():
    task, _, policy = small_case("none", "0")
    dearer = task.tables["documents"].with_columns(pl.col("amount_cents") + 1)
    verdicts = [audit(each, policy).is_clean for each in (task, changed(task, documents=dearer), task)]
    assert verdicts == [True, False, True]


@given(st.integers(-(10**20), 10**20), st.integers(1, 200))
def test_division_rounds_as_the_policy_says(amount, divisor):
    exact = Fraction(amount, divisor)
    found = [divided(amount, divisor, rounding) for rounding in ("down", "nearest", "up")]
    assert found == [floor(exact), floor(exact + Fraction(1, 2)), ceil(exact)]


@given(st.lists(st.integers(-2, 5), max_size=8), st.integers(1, 5), st.integers(0, 12))
def test_subsets_are_all_those_with_the_total(amounts, size, total):
    every = [found for found in combinations(range(len(amounts)), size) if sum(amounts[at] for at in found) == total]
    assert list(subsets(amounts, size, total, Budget(10**6))) == every


def test_equal_amounts_are_searched_as_one_and_too_many_ways_are_refused_before_any_is_listed():
    dues = [2500] * 300
    assert list(subsets([*dues, 1, 20, 300, 4000, 50_000], 5, 54_321, Budget(100))) == [(300, 301, 302, 303, 304)]
    with pytest.raises(OutOfSteps):
        next(subsets(dues, 5, 5 * 2500, Budget(10**6)))
