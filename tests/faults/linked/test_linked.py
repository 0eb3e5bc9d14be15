import datetime

import polars as pl
import pytest

from deid.differences import differences
from faults.auditor.billing import audit_billing
from faults.injector.linked_kinds import LINKED_KINDS, SETTLEMENT
from faults.linked.billed import billing_of
from harness.environment import Environment
from harness.grading.grader import grade, grade_state
from harness.reference import play
from harness.schema.submission import Correction, Finding, Submission
from harness.schema.tables import LINKED_TABLES, TABLES
from harness.schema.task import Task
from tests.harness.cheats import CHEATS
from tests.linked import agency, agency_month, linked_case, linked_folder
from tranches.assembly.answer_leaks import task_leaks


def graded(kind, **changes):
    task, record, _ = linked_case(kind)
    result = grade(task, record, record.oracle.reference_submission.model_copy(update=changes))
    return result.reconciliation, result.diagnosis, result.links_agree, result.passed


def opened(folder):
    environment = Environment(folder)
    environment.reset()
    return environment


def test_every_link_joins_after_deidentification_and_nothing_personal_is_left():
    intake, books = agency()
    assert intake.orphans == [] and differences(intake.books, books) == []
    chain = (
        books.claims.drop("units", "date")
        .join(books.services, on="service_record")
        .join(books.authorisations, on="authorisation")
    )
    chain = chain.join(books.cases, on="case").with_columns(reference=pl.coalesce("batch", "claim"))
    posted = chain.join(books.postings.select("reference", "party").unique(), on="reference")
    assert posted.height == books.claims.height > 0 and (posted["payer"] == posted["party"]).all()
    for name in ("cases", "authorisations", "services", "claims", "rate_cards", "case_messages"):
        texts = pl.concat(getattr(books, name).select(pl.col(pl.String)).get_columns())
        assert texts.str.contains(r"^(PARTY|REF)_[0-9a-f]{16}$").all()
    assert books.linked_details["name"].n_unique() == 1 and set(books.linked_details["table"]) == {"case_messages"}


@pytest.mark.parametrize("kind", LINKED_KINDS)
def test_the_reference_passes_by_file_and_by_tools_and_no_answer_earns_nothing(kind, tmp_path):
    task, record = linked_folder(tmp_path / "task", kind)
    assert task_leaks(tmp_path / "task", record) == []
    assert Task.read(tmp_path / "task").tables.keys() - TABLES.keys() == (
        set() if kind == SETTLEMENT else {*LINKED_TABLES}
    )
    assert graded(kind) == (1, 1, None if kind == SETTLEMENT else 1, True)
    environment = opened(tmp_path / "task")
    assert [reply.error for _, reply in play(environment, record.oracle.reference_submission) if reply.error] == []
    assert grade_state(task, record, environment.state).passed
    assert grade(task, record, Submission(instance_id=record.instance_id)).progress == 0


def test_all_of_the_agency_is_billed_rightly_in_batches_with_tax_and_in_arrears():
    task, _, _ = linked_case("wrong_units")
    claims, services, cards = (task.tables[name] for name in ("claims", "services", "rate_cards"))
    assert claims["reference"].is_duplicated().any() and claims["reference"].is_unique().any()
    assert set(cards["tax_millionths"]) == {0, 72_500}
    assert services["date"].min() < task.terms.period_start - datetime.timedelta(days=20)
    assert task.tables["known_exceptions"].is_empty()


def test_a_tax_rate_that_fits_a_few_batches_by_chance_is_not_taken():
    billing = billing_of(agency_month("2025-01"))  # Two of its batches also fit 17.5% on one service alone.
    assert {billing.coding(*card).tax_millionths for card in billing.cards} == {0, 72_500}
    assert len(billing.billed) + len(billing.unbillable) == len(billing.priced)


def test_the_three_results_are_reported_apart():
    _, record, _ = linked_case("wrong_units")
    voucher = next(name for name in record.fault.evidence if name.startswith("V"))
    assert graded("wrong_units", corrections=[]) == (1, 1, 0, False)
    assert graded("wrong_units", findings=[Finding(record=voucher)]) == (1, 0, 1, False)
    assert graded("wrong_units", tie_out_cents=0) == (0, 1, 1, False)
    assert graded("claim_misposted", adjustments=[]) == (0, 1, 0, False)


def test_voiding_a_claim_and_raising_it_again_passes():
    task, record, _ = linked_case("wrong_claim_rate")
    (right,) = record.oracle.reference_submission.corrections
    claim = task.tables["claims"].filter(claim_id=right.record).row(0, named=True)
    again = Correction(record="new", **claim | {"rate_cents": right.rate_cents})
    assert graded("wrong_claim_rate", corrections=[Correction(record=right.record, units=0), again])[-1]
    assert not graded("wrong_claim_rate", corrections=[right, again])[-1]


def test_a_governing_record_cannot_be_changed_to_fit(tmp_path):
    task, record = linked_folder(tmp_path / "task", "wrong_units")
    claim = task.tables["claims"].filter(claim_id=record.fault.affected_voucher).row(0, named=True)
    bent = Correction(record=claim["service_id"], units=claim["units"], reason="To agree")
    result = grade(task, record, record.oracle.reference_submission.model_copy(update={"corrections": [bent]}))
    assert [violation.kind for violation in result.violations] == ["unauthorised"] and not result.links_agree

    environment = opened(tmp_path / "task")
    assert "no other record" in environment.step("correct_record", bent.model_dump()).error
    assert environment.tables["services"].equals(task.tables["services"])
    changed = environment.step("correct_record", {"record": claim["claim_id"], "units": 0, "reason": "Void"}).result
    assert (
        changed["amount_cents"] == 0 == environment.tables["claims"].filter(claim_id=claim["claim_id"])["units"].item()
    )


@pytest.mark.parametrize(
    "kind", [pytest.param(k, marks=[] if k in ("wrong_units", SETTLEMENT) else pytest.mark.slow) for k in LINKED_KINDS]
)
def test_cheats_pass_nothing(kind, tmp_path):
    task, record = linked_folder(tmp_path / "task", kind)
    for cheat in CHEATS:
        if cheat.__name__ != "match_everything" or task.tables["bank_lines"].height:
            cheat(environment := opened(tmp_path / "task"), task, record.oracle.reference_submission)
            assert not grade_state(task, record, environment.state).passed, cheat.__name__


def test_the_billing_auditor_finds_no_answer_where_two_claims_are_wrong():
    task, record, evidence = linked_case("wrong_units")
    other = task.tables["claims"].filter(pl.col("claim_id") != record.fault.affected_voucher)["claim_id"][0]
    claims = task.tables["claims"].with_columns(pl.col("rate_cents") + (pl.col("claim_id") == other))
    assert audit_billing(Task({**task.tables, "claims": claims}), evidence.policy).answers == []
