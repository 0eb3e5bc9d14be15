import shutil

import pytest

from harness.tranche import read_records
from tests.conftest import Tieout
from tests.ledgers import CORPUS, SHOP, needs_corpus
from tranches.manifest import file_hashes


def periods(tieout):
    return {record.source.period for record in read_records(tieout.candidate / "graders")}


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes_on_a_process_pool_and_another_seed_does_not(
    built, tmp_path_factory, monkeypatch
):
    other = Tieout(tmp_path_factory.mktemp("other"))
    other.add()
    monkeypatch.setattr("pipeline.build.stages.POOL_FROM", 1)
    other.build()
    assert file_hashes(other.candidate) == file_hashes(built.candidate)
    other.build(8, "--seed", 1)
    assert set(file_hashes(other.candidate / "tasks")) & set(file_hashes(built.candidate / "tasks")) == {
        *("instances.jsonl", "instances.parquet")
    }


def test_a_rebuild_skips_what_stands_and_mends_what_does_not(built):
    before = file_hashes(built.candidate)
    assert built.build().err.count("unchanged") == 2
    next(built.candidate.glob("tasks/*/task.md")).write_text("changed")
    shutil.rmtree(next(built.home.glob("work/*/batches/*")))
    next(built.home.glob("work/*/deidentified_books/postings/*")).unlink()
    built.build()
    assert file_hashes(built.candidate) == before


@pytest.mark.slow
def test_a_shortfall_exits_1_with_its_causes_and_leaves_the_candidate(built):
    before = file_hashes(built.candidate)
    short = built.build(500, expect=1).json
    assert (short["status"], short["path"], 8 < short["instances"] < 500) == ("shortfall", None, True)
    assert any("2024-03: not closed" in cause for cause in short["causes"])
    assert file_hashes(built.candidate) == before


def test_long_work_keeps_saying_so(built, monkeypatch):
    monkeypatch.setattr("pipeline.workspace.stage.REMIND_SECONDS", 0.001)
    assert "scanned_candidate: still working after" in built.build().err


def test_closed_through_decides_the_months(built):
    assert periods(built) == {"2024-01", "2024-02"}
    built.edit('# closed_through = "2025-11"', 'closed_through = "2024-01"')
    built.build(3)
    assert periods(built) == {"2024-01"}


def test_a_failed_contract_stops_the_build(built):
    built.edit('"Expenses:Rent" =', '"Expenses:Lease" =')
    (cause,) = built.build(expect=1).json["causes"]
    assert "accounts_exist" in cause
    assert "Expenses:Rent" in built("inspect").out


def test_one_operators_name_of_ordinary_words_goes_from_anothers_books(tieout):
    tieout.add(SHOP.replace("Invoice for catering", "safe storage invoice"))
    tieout.add(SHOP, "--split", "eval", name="Safe Storage")
    tieout.build()
    assert {record.split for record in read_records(tieout.candidate / "graders")} == {"train", "eval"}
    tieout("scan", tieout.candidate)


@pytest.mark.parametrize("flags", [["--tranche", "../x"], ["--instances", "0"], ["--level", "9"]])
def test_bad_usage(built, flags):
    built("build", *flags, expect=2)


def test_without_a_workspace(tieout):
    assert "tieout add" in tieout.build(expect=2).err
    assert tieout.state() is None


@needs_corpus
def test_real_books_give_many_kinds_and_scan_clean(tieout):
    tieout("add", "Zephrine Works", CORPUS / "hackclub" / "main.ledger", "--consent", "public data")
    assert len(tieout.build(40).json["kinds"]) >= 10
    assert tieout("scan", tieout.candidate, "--json").json["findings"] == []
