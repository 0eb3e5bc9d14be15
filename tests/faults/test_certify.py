import tempfile
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faults.auditor import OutOfSteps, audit
from faults.batch import build_batch
from faults.certify import rejection
from faults.folder import write_task
from faults.inject import clean_task, sites
from faults.month import Month
from harness.tables import TABLES
from harness.task import Task
from tests.ledgers import BILL, CHANCE, HEADER, RENT, SHOP, intake_of, month_of, task_of


def verdict(task, record, folder, **tables):
    write_task(Task({**task.tables, **tables}), month_of(), folder)
    return rejection(folder, record)


def test_the_clean_month_has_no_exception_and_every_site_is_proved(tmp_path):
    month = month_of()
    assert audit(clean_task(month, "clean", "cash")).exceptions == 0
    attempts = build_batch(month, sites(month), CHANCE, tmp_path)
    assert Counter((a.kind, a.rejection) for a in attempts) == {
        ("transposition", None): 4,
        ("duplicate", None): 4,
        ("omission", None): 4,
        ("misclassification", None): 2,
    }


def test_a_month_whose_evidence_does_not_match_gives_no_task(tmp_path):
    month = month_of()
    month = Month(month.origin, month.facts, {**month.frames, "bank_lines": month.frames["bank_lines"].head(1)})
    assert {a.rejection for a in build_batch(month, sites(month), CHANCE, tmp_path)} == {
        "the auditor finds an exception in the clean month"
    }


def test_a_duplicate_that_either_of_two_different_vouchers_could_be_is_rejected(tmp_path):
    twins = "".join(f"2024-02-11 Hobbin\n  Expenses:{a}  $4.50\n  Assets:Bank\n" for a in ("Supplies", "Rent"))
    task, record = task_of("duplicate", "2024-02-11.0000000", SHOP + twins)
    assert verdict(task, record, tmp_path) == "the auditor finds a second answer"


def test_an_omission_without_its_coding_rule_is_rejected(tmp_path):
    task, record = task_of("omission", RENT)
    assert verdict(task, record, tmp_path, coding_rules=task.tables["coding_rules"].clear()) == (
        "the auditor finds a second answer"
    )


def test_a_fault_without_evidence_is_rejected(tmp_path):
    task, record = task_of("misclassification", RENT)
    assert (
        verdict(task, record, tmp_path, coding_rules=task.tables["coding_rules"].clear())
        == "the auditor finds no answer"
    )


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("oracle", {"expected_cents": 1}, "the auditor's answer is not the oracle's"),
        ("oracle", {"tolerance": 1}, "one cent off passes"),
        ("fault", {"also_accepted": []}, "the auditor names other records than the oracle"),
        ("final_state_check", {"balances_sha256": ""}, "the auditor's answer is not the oracle's"),
    ],
)
def test_a_wrong_record_is_rejected(tmp_path, part, change, cause):
    task, record = task_of("duplicate", BILL)
    wrong = record.model_copy(update={part: getattr(record, part).model_copy(update=change)})
    assert verdict(task, wrong, tmp_path) == cause


def test_the_auditor_stops_at_its_budget():
    with pytest.raises(OutOfSteps):
        audit(task_of("omission", RENT)[0], budget=2)


def test_the_brief_describes_every_table_and_says_when_there_are_no_opening_balances(tmp_path):
    month = month_of(SHOP.split("\n\n", 1)[1])
    write_task(clean_task(month, "TASK_1", "cash"), month, tmp_path)
    brief = (tmp_path / "task.md").read_text()
    assert all(f"`{name}`" in brief for name in TABLES)
    assert "no opening balances" in brief
    assert month_of().facts.has_opening_balances


ACCOUNTS = ["Bank", "Savings", "Accounts Payable", "Accounts Receivable", "VAT", "Rent", "Travel", "Sales"]
lines = st.tuples(
    st.sampled_from(ACCOUNTS), st.sampled_from(["", "P", "P", "P", "Q"]), st.sampled_from([12, 21, -12, 0])
)
books = st.lists(st.tuples(st.sampled_from([5, 6]), st.lists(lines, min_size=2, max_size=3)), max_size=7)


@settings(max_examples=30)
@given(books)
def test_on_crowded_random_books_every_certified_answer_leads_back_to_the_source(vouchers):
    rows = ["0,2024-02-01,Rent,R,,98,", "0,2024-02-01,Bank,R,,,98"]
    rows += [row.replace("-01,", "-02,") for row in rows]
    for number, (day, (*postings, (account, party, _))) in enumerate(vouchers, 1):
        postings.append((account, party, -sum(amount for *_, amount in postings)))
        rows += [f"{number},2024-02-0{day},{a},{p},,{amount}," for a, p, amount in postings]
    text = HEADER + "\n".join(rows)
    source = intake_of(text).books.postings.group_by("account").agg(pl.sum("amount_cents"))
    month = month_of(text)
    with tempfile.TemporaryDirectory() as folder:
        records = [a.record for a in build_batch(month, sites(month), CHANCE, Path(folder)) if a.record]
        assert len(records) >= 3
        for record in records:
            difference = Counter(dict(source.iter_rows()))
            for account, cents in Task.read(Path(folder, record.instance_id)).month["account", "amount_cents"].rows():
                difference[account] -= cents
            for line in record.oracle.reference_submission.adjustments[0].lines:
                difference[line.account] -= line.amount_cents
            assert not any(difference.values())
