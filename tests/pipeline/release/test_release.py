import json
import shutil

import dagster as dg
import polars as pl

from harness.tranche import read_records
from pipeline.orchestration.runs import runner
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE
from tests.ledgers import SHOP
from tranches.assembly.writer import RENDERINGS
from tranches.manifest import file_hashes, write_manifest


def refusal(tieout, tranche=TRANCHE):
    causes = tieout("release", tranche, "--json", expect=1).json["causes"]
    assert not (tieout.home / "released" / tranche).exists()
    return " ".join(causes)


def test_a_signed_candidate_is_released_stamped_and_otherwise_unchanged(built):
    assert "nobody has signed off" in refusal(built)
    built.review()
    released = built.home / "released" / TRANCHE
    assert built("release", TRANCHE, "--json").json["path"] == str(released)
    assert built("verify", released, "--json").json["status"] == "released"
    assert {r.deidentification.leak_audit for r in read_records(released / "graders")} == {"passed"}
    changed = {path for path, _ in file_hashes(released).items() - file_hashes(built.candidate).items()}
    assert {"manifest.json", "graders/instances.jsonl"} <= changed <= RENDERINGS

    before = file_hashes(released)
    built("release", TRANCHE)
    assert "never changes" in built.build(expect=1).err
    assert "already released" in " ".join(built.build(1, tranche="2027-01", expect=1).json["causes"])
    assert file_hashes(released) == before


def test_a_release_remembers_its_own_templates_for_later_versions_to_scan_by(built):
    built.review()
    remembered = (built.home / "fixed_text.json").read_text()
    # As if a tieout with other templates had built the candidate.
    (built.home / "fixed_text.json").write_text('{"format_version": 1}')
    built("release", TRANCHE)
    assert set(json.loads((built.home / "fixed_text.json").read_text())["text"]["lines"]) == set(
        json.loads(remembered)["text"]["lines"]
    )


def test_clearing_the_decoys_voids_the_review_and_the_same_queue_cannot_be_tried_again(built):
    assert "voids the review" in built.review(catch_decoys=False, expect=1).err
    sheet = built.folder / "queue.csv"
    assert "no open queue" in built("review", TRANCHE, "--reviewer", "script", "--import", sheet, expect=1).err
    assert "nobody has signed off" in refusal(built)


def test_exporting_twice_gives_the_same_queue_and_never_overwrites_verdicts(built):
    first, second = built.folder / "a.csv", built.folder / "b.csv"
    for path in (first, second):
        built("review", TRANCHE, "--reviewer", "script", "--export", path)
    assert first.read_text() == second.read_text()
    first.write_text(first.read_text().replace(",,\n", ",clear,\n", 1))
    assert "would be lost" in built("review", TRANCHE, "--reviewer", "script", "--export", first, expect=2).err


def test_a_change_after_sign_off_is_refused_even_with_a_true_manifest(built):
    built.review()
    task = next(built.candidate.glob("tasks/*/task.md"))
    task.write_text(task.read_text() + " ")
    assert "differ from its manifest" in refusal(built)
    write_manifest(built.candidate, TRANCHE, "pending")
    assert "not for this content" in refusal(built)


def test_a_rebuild_needs_a_new_sign_off_and_an_edited_one_is_void(built):
    built.review()
    built.build(7)
    assert "not for this content" in refusal(built)
    built("review", TRANCHE, "--reviewer", "script", "--export", built.folder / "other.csv")
    digest = json.loads(next(built.home.glob("review/*/queue-*")).read_text())["digest"]
    sign_off = built.home / "review" / TRANCHE / "signoff.json"
    sign_off.write_text(json.dumps({**json.loads(sign_off.read_text()), "digest": digest}))
    assert "not for this content" in refusal(built)


def test_consent_and_scans_are_checked_again_at_release(built):
    built.review()
    built.edit('consent = "test data"', 'consent = ""')
    assert "no consent" in refusal(built)
    with runner(Workspace(built.home)) as jobs:
        assert jobs.instance.get_latest_materialization_event(dg.AssetKey("released_tranche")) is None
        keys = [dg.AssetCheckKey(dg.AssetKey("released_tranche"), name) for name in ("intact", "consent", "scans_pass")]
        results = [jobs.instance.get_latest_asset_check_evaluation_record(key).status.name for key in keys]
    assert results == ["SUCCEEDED", "FAILED", "PLANNED"]
    built.edit('consent = ""', 'consent = "again"')
    built.edit("identities = []", 'identities = ["catering"]')
    assert "scans_pass" in refusal(built)


def test_a_reported_leak_outweighs_a_sign_off_and_is_gone_after_the_rebuild(built):
    built.review()
    built.review(lambda text: "leak" if "catering" in text else "clear", reviewer="second script", expect=1)
    assert "nobody has signed off" in refusal(built)
    assert (
        "leak was reported" in built("review", TRANCHE, "--reviewer", "x", "--export", built.folder / "q", expect=1).err
    )
    built.build()
    memos = pl.read_parquet(built.candidate / "tasks/*/ledger/journal.parquet")["memo"]
    assert (memos.str.contains("catering").any(), memos.str.contains("Rent").any()) == (False, True)
    built.review()
    built("release", TRANCHE)


def test_a_month_ships_once_even_if_two_candidates_hold_it(built):
    built.build(tranche="2027-01")
    for tranche in (TRANCHE, "2027-01"):
        built.review(tranche=tranche)
    built("release", TRANCHE)
    shutil.rmtree(built.home / "released" / TRANCHE)
    assert "in another released tranche" in refusal(built, "2027-01")


def test_an_operator_keeps_its_side(built):
    built.review()
    built("release", TRANCHE)
    built.edit('split = "train"', 'split = "eval"')
    assert "was released as train" in built.build(1, tranche="2027-01", expect=1).err


def test_the_queue_shows_whole_delivered_strings(tieout):
    tieout.add(SHOP.replace("Invoice for catering", "Payment for catering"))
    tieout.build()
    tieout("review", TRANCHE, "--reviewer", "script", "--export", tieout.folder / "queue.csv")
    assert "Payment for catering" in pl.read_csv(tieout.folder / "queue.csv")["text"]
