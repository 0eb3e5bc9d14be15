from collections import Counter
from dataclasses import replace

import polars as pl
import pytest

from faults.proof.certify import Rejected
from harness.grading.grader import grade
from harness.schema.tables import MANUAL
from harness.schema.task import Task
from scenarios.business.business import Business
from scenarios.kinds import KINDS
from tests.scenarios.businesses import CHANCE, LANGUAGES, business, spine
from tests.scenarios.closes import cast, close, close_of


def test_a_standard_task_is_varied_and_hangs_on_real_vouchers(tmp_path):
    made = close(size="standard")
    made.write(tmp_path)
    matters, kinds = made.record.oracle.matters, Counter(matter.kind for matter in made.record.oracle.matters)
    assert len(matters) >= 30
    assert 10 * max(kinds.values()) <= len(matters) <= 2 * sum(matter.on_real_vouchers for matter in matters)
    assert any(matter.look_alike for matter in matters)
    files = list((tmp_path / "files").rglob("*.*"))
    assert len(files) >= 150
    assert {path.suffix.replace("jpg", "png") for path in files} == {".pdf", ".xlsx", ".docx", ".eml", ".png", ".md"}
    assert grade(Task.read(tmp_path), made.record, made.record.oracle.reference_submission).score == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_books_in_any_language_give_a_proved_task(language):
    assert close(language).record.certification.answers_found == 1


def test_the_same_inputs_give_the_same_bytes():
    assert close_of(Business.of(spine(), CHANCE)).files == close().files


def test_books_with_no_parties_and_one_closed_month_give_a_task():
    short = spine(period="2025-02")
    bare = replace(short, postings=short.postings.with_columns(party=None, reference=None))
    assert len(close_of(Business.of(bare, CHANCE)).record.oracle.matters) >= 10


def test_books_with_too_few_vouchers_are_refused_with_the_cause():
    few = replace(spine(), postings=spine().postings.filter(pl.col("voucher").rank("dense") <= 4))
    with pytest.raises(Rejected, match="too few real vouchers"):
        cast(Business.of(few, CHANCE), "standard")


def test_no_kind_fails_its_own_checks_among_the_others():
    for seed, language in enumerate(LANGUAGES):
        assert cast(business(language, f"2025-{2 * seed + 1:02}"), "standard", seed).faults == {}


def test_the_pages_name_no_kind():
    pages = (close().files["task.md"] + close().files[MANUAL]).decode()
    assert not [name for name in KINDS if "_" in name and name in pages]


def test_the_right_books_differ_from_the_bank_only_by_payments_that_have_not_cleared():
    for seed in range(3):
        made = close(seed=seed)
        task, right = made.task, made.record.oracle.reference_submission
        lines = [line for entry in right.adjustments for line in entry.lines]
        books = Counter(task.closing_balances)
        books.update(task.effect(lines))
        last = task.tables["statements"].filter(last_day=task.terms.period_end)
        differences = {books[account, None] - cents for account, cents in last["account", "closing_cents"].rows()}
        assert differences == {0} or "stale_cheque" in {matter.kind for matter in made.record.oracle.matters}


def test_the_operators_vouchers_are_there():
    made, end = close(size="standard"), business().end
    shown = made.task.month.group_by("voucher_id").agg(pl.first("date"), "amount_cents")
    real = Counter(
        (v.date, *(line.cents for line in v.lines)) for v in business().vouchers if v.date.month == end.month
    )
    assert (real - Counter((date, *cents) for _, date, cents in shown.rows())).total() <= real.total() // 5
