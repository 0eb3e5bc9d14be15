"""Quotas, consent, increments and isolation: what each operator gives to a build."""

import datetime
import json

import pytest

from tests.conftest import TRANCHE
from tests.pipeline.operating import add, books, set_for, sources
from tranches.manifest import file_hashes

pytestmark = pytest.mark.slow


def result(tieout):
    return json.loads((tieout.home / "builds" / TRANCHE / "result.json").read_text())


def test_a_quota_takes_the_oldest_months_and_keeps_the_rest(tieout):
    token = add(tieout, books(1, 2, 3, 4, 5))
    causes = tieout.build(6, "--months-per-operator", 2).json["causes"]
    assert sources(tieout.candidate) == {(token, "2024-01"), (token, "2024-02")}
    assert f"{token} 2024-03, 2024-04: over the quota of 2; kept for a later tranche" in causes
    set_for(tieout, token, "months_per_tranche = 1")
    assert tieout.build(500, "--months-per-operator", 2, expect=1).json["status"] == "shortfall"
    assert result(tieout)["stages"]["evidence"]["counts"]["months"] == 1


def test_a_small_tranche_cuts_few_months_of_large_books_and_a_shortfall_cuts_the_rest(tieout, monkeypatch):
    monkeypatch.setattr("pipeline.build.selection.LINES_PER_TASK", 0.01)
    token = add(tieout, books(1, 2, 3, 4))
    causes = tieout.build(500, expect=1).json["causes"]
    assert result(tieout)["stages"]["evidence"]["counts"]["months"] == 2
    assert len(list(tieout.home.glob("work/*/months/*/2024-*"))) == 3
    assert [cause for cause in causes if cause.startswith(token)] == [
        f"{token} 2024-04: not closed; see closed_through"
    ]


def test_a_new_month_leaves_the_other_operators_and_months_as_they_were(tieout):
    steady = add(tieout, books(1, 2, 3), name="Halvorn Mills")
    add(tieout, books(1, 2, 3))
    tieout.build(12)
    add(tieout, books(4))
    assert f"{steady}: unchanged" in tieout.build(12).err
    stages = result(tieout)["stages"]
    assert (stages["evidence"]["counts"]["months"], stages["evidence"]["counts"]["months_reused"]) == (5, 2)
    tasks = stages["certified_tasks"]["counts"]
    assert tasks["batches"] > tasks["batches_reused"] >= tasks["batches"] / 2


def test_one_operators_broken_files_do_not_stop_the_others(built):
    before, token = file_hashes(built.candidate), add(built, books(1, 2), name="Halvorn Mills")
    folder = built.home / "operators" / token
    raw = next(path for path in folder.glob("raw/*/*"))
    for path in (folder / "operator.toml", raw):
        whole = path.read_bytes()
        path.write_text("= Zqnonsense")
        run = built.build()
        assert list(run.json["left_out"]) == [token]
        assert f"Left out: {token}" in run.err and "Zq" not in run.err
        assert file_hashes(built.candidate) == before
        states = {each["operator"]: each["state"] for each in built("status", "--json").json["operators"]}
        assert states[token] in ("unreadable", "failed")
        path.write_bytes(whole)
    assert built.build().json["left_out"] == {}
    assert token in {operator for operator, _ in sources(built.candidate)}


def test_a_failure_of_the_machine_stops_the_build_and_leaves_no_operator_out(built, monkeypatch):
    def full(*args, **options):
        raise OSError(28, "No space left on device")

    add(built, books(1, 2), name="Halvorn Mills")
    monkeypatch.setattr("pipeline.intake.stages.write_books", full)
    assert "disk is full" in built.build(expect=1).err
    assert list(built.home.glob("work/*/setback.json")) == []


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("consent_expires = 2001-01-31", "ended on 2001-01-31"), ('consent_scope = ["eval"]', "does not cover train")],
)
def test_no_task_is_cut_outside_the_consent(built, setting, cause):
    set_for(built, built.settings.parent.name, setting)
    assert cause in " ".join(built.build(expect=1).json["causes"])


def test_consent_holds_through_its_last_day(built):
    set_for(built, built.settings.parent.name, f"consent_expires = {datetime.datetime.now(datetime.UTC).date()}")
    assert built("status", "--json").json["operators"][0]["state"] == "ready"
