import polars as pl
import pytest

from harness.schema.tables import TABLES
from harness.schema.task import Task
from harness.screens.scripting.scripted import Script, record_script
from tests.tasks import folder_at

pytestmark = pytest.mark.slow


def test_a_whole_close_passes_when_its_records_come_only_at_the_first_attempt_to_finish(browser, tmp_path):
    record = folder_at(tmp_path / "task", 3, family="bank_reconciliation")
    answer = record.oracle.reference_submission
    late = {answer.matches[-1].bank_lines[0], *(e for a in answer.adjustments for e in a.evidence if e[0] in "BD")}
    arrivals = pl.DataFrame([(each, 1999) for each in sorted(late)], TABLES["arrivals"], orient="row")
    arrivals.write_parquet(tmp_path / "task/ledger/arrivals.parquet")
    assert len(answer.matches) > 10 and Task.read(tmp_path / "task").tables["arrivals"].height > 1

    run = record_script(Script(tmp_path / "task", record, seed=1), tmp_path / "episode", browser)
    assert run.episode.verdict.passed
    attempts = [step for step in run.steps if (step.action.target_name or "").endswith(" the period")]
    assert ["Records have come in" in step.observation_delta for step in attempts] == [True, False]
    assert {"Match selected", "Submit batch"} <= {step.action.target_name for step in run.steps}


def test_a_clean_month_passes(browser, tmp_path):
    record = folder_at(tmp_path / "task", 2, "none")
    run = record_script(Script(tmp_path / "task", record, seed=2), tmp_path / "episode", browser)
    assert run.episode.verdict.passed
    assert "The month is clean" in {step.action.target_name for step in run.steps}
