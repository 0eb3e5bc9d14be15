import errno
import json
from unittest.mock import Mock

import polars as pl
import pytest

from leak_audit.layers.known_originals import KnownOriginals
from leak_audit.layers.presidio import Presidio
from leak_audit.layers.unknown_words import UnknownWords
from pipeline.build import canaries
from pipeline.registers.operators import stored_operators
from pipeline.registers.review_log import ItemAnswer, ReviewLog
from pipeline.review.reviewing import abandon, entry, open_queue
from pipeline.scans.scanning import scan_folder
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE
from tests.leak_audit.ocr.test_ocr import screen
from tests.leak_audit.scans import MODEL_FOLDER, needs_model
from tests.ledgers import needs
from tranches.manifest import write_manifest


@pytest.fixture
def workspace(built):
    return Workspace(built.home)


@pytest.fixture
def log(workspace):
    return ReviewLog(workspace)


def mark(log, queue, items, action):
    log.record(*(ItemAnswer(**entry(TRANCHE, queue), action=action, item_id=item.item_id) for item in items))


@pytest.mark.slow
def test_two_reviewers_must_be_two_and_each_reads_everything(built, workspace, log):
    workspace.settings_file.write_text("[review]\nreviewers = 2\n")
    assert "1 of the 2 reviewers" in built.review().err
    built.review(reviewer=" SCRIPT ")
    assert log.sign_off(TRANCHE) is None
    assert any(item.reason == "new_word" for item in open_queue(workspace, TRANCHE, "second script").items)
    built.review(reviewer="second script")
    assert [signature.reviewer for signature in log.sign_off(TRANCHE).signatures][1:] == ["second script"]
    assert not any(item.reason == "new_word" for item in open_queue(workspace, TRANCHE, "third script").items)


def test_signing_yields_a_report_that_holds_no_text_from_the_books(built, log):
    built.review(catch_decoys=False, expect=1)
    built.review()
    page, report = (log.report_file(TRANCHE).with_suffix(suffix).read_text() for suffix in (".html", ".json"))
    assert "catering" not in page + report and log.sign_off(TRANCHE).digest in page
    report = json.loads(report)
    (signature,) = report["signatures"]
    assert (report["complete"], report["leak_rate_bound"], report["coverage"]["canaries"]) == (True, 0, 7)
    assert report["coverage"]["layers"] == ["known_originals", "vocabulary", "presidio"]
    assert (signature["voided_attempts"], signature["decoys"], signature["way"]) == (1, 5, "file")
    assert "unique on date and amount" in signature["risk_accepted"]


@pytest.mark.parametrize("write", ["review.reviewing.write_stored", "registers.review_log.write_private"])
def test_an_import_that_meets_a_full_disk_goes_on_when_it_is_run_again(built, workspace, log, monkeypatch, write):
    queue, sheet = open_queue(workspace, TRANCHE, "script"), built.folder / "verdicts.csv"
    rows = [(item.item_id, "leak" if item.reason == "decoy" else "clear") for item in queue.items]
    pl.DataFrame(rows, ["item_id", "verdict"], orient="row").write_csv(sheet)
    command = ("review", TRANCHE, "--reviewer", "script", "--import", sheet)
    with monkeypatch.context() as patch:
        patch.setattr(f"pipeline.{write}", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        assert "disk is full" in built(*command, expect=1).err
    built(*command)
    assert log.sign_off(TRANCHE) and log.report_file(TRANCHE).exists() and len(log.decisions()) == 1


def test_the_file_shows_each_items_account_and_amount_and_a_decoys_too(built, workspace):
    built("review", TRANCHE, "--reviewer", "script", "--export", built.folder / "queue.csv")
    rows = pl.read_csv(built.folder / "queue.csv")
    account, party, cents = rows.filter(text="Rent for February").select("account", "party", "amount_cents").row(0)
    assert account in ("Expenses:Rent", "Assets:Bank") and (party[:6], abs(cents)) == ("PARTY_", 85000)
    beside, items = dict(rows.select("item_id", "amount_cents").rows()), open_queue(workspace, TRANCHE, "script").items
    hosts = {item.text: beside[item.item_id] for item in items}
    assert all(beside[item.item_id] == hosts[item.host] for item in items if item.reason == "decoy")


@pytest.mark.slow
def test_the_audit_report_is_void_once_other_content_is_built(built, log):
    built.review()
    built.build(7)
    report = json.loads(log.report_file(TRANCHE).with_suffix(".json").read_text())
    assert (report["complete"], report["void"]) == (False, "the tranche has been built again since")
    built.build()
    assert "Signed off:" in log.report_file(TRANCHE).read_text()


def test_a_leak_that_is_marked_and_left_holds_up_the_release_and_becomes_a_rule(built, workspace, log):
    built.review()
    queue = open_queue(workspace, TRANCHE, "second script")
    mark(log, queue, [item for item in queue.items if item.reason == "decoy"], "leak")
    assert log.sign_off(TRANCHE)
    mark(log, queue, [item for item in queue.items if item.text == "Invoice for catering"], "leak")
    assert "has not finished" in log.objection(TRANCHE)
    abandon(log, TRANCHE, queue)
    assert (log.reported(), log.sign_off(TRANCHE)) == (["Invoice for catering"], None)


def test_the_log_is_only_added_to_and_outlives_a_write_cut_short(built, workspace, log):
    queue, file = open_queue(workspace, TRANCHE, "script"), built.home / "review" / "decisions.jsonl"
    mark(log, queue, queue.items[:1], "leak")
    first = file.read_bytes()
    file.write_bytes(first + first[:40])
    assert [verdict.is_leak for verdict in log.verdicts(queue).values()] == [True]
    mark(log, queue, queue.items[:1], "clear")
    assert file.read_bytes().startswith(first) and file.stat().st_mode & 0o077 == 0
    assert [(step.action, step.reviewer) for step in log.steps(queue)] == [("leak", "script"), ("clear", "script")]


def test_forgetting_an_operator_leaves_none_of_its_text(built, workspace, log):
    built.review(lambda text: "leak" if "catering" in text else "clear", expect=1)
    for _ in range(2):
        log.forget(*stored_operators(workspace))
    left = "".join(path.read_text() for path in (built.home / "review").glob("*.*")).lower()
    assert "catering" not in left and "rent" not in left and len(log.decisions()) == 1


def test_a_second_scan_opens_no_file_and_still_finds_a_name_that_is_new_to_it(built, workspace):
    again = scan_folder(workspace, built.candidate)
    assert again.counts["files_cached"] > 8 and again.leaks == []
    built.edit("identities = []", 'identities = ["catering"]')
    assert {finding.layer for finding in scan_folder(workspace, built.candidate).leaks} == {"known_originals"}


def test_canaries_are_planted_in_copies_and_all_caught(built, workspace):
    outcome = canaries.scan_candidate(workspace, TRANCHE)
    assert (outcome.failures, outcome.counts["canaries"] > 20) == ({}, True)
    assert not any(b"aszary" in path.read_bytes() for path in built.home.rglob("*") if path.is_file())


@pytest.mark.parametrize("layer", [KnownOriginals, UnknownWords, Presidio])
def test_a_blind_layer_is_noticed(workspace, monkeypatch, layer):
    monkeypatch.setattr(layer, "hits", lambda self, texts: iter(()))
    assert f"{layer.name} missed a canary" in canaries.scan_candidate(workspace, TRANCHE).failures["canaries"]


@pytest.mark.slow
def test_a_canary_that_gets_through_the_rewriting_fails_the_build(built, monkeypatch):
    real = canaries.rewritten

    def leaky(workspace, token, books):
        done = real(workspace, token, books)
        return type(done)(done.postings.with_columns(books.postings["memo"]), done.accounts)

    monkeypatch.setattr(canaries, "rewritten", leaky)
    assert "got through the rewriting of postings.memo" in built.build(expect=1).err


@pytest.mark.slow
@needs_model
@needs("tesseract")
def test_with_a_model_and_pictures_every_layer_catches_its_canaries(built, log, monkeypatch):
    monkeypatch.setenv("TIEOUT_NER_MODEL", MODEL_FOLDER)
    screen().save(built.candidate / "000.png")
    write_manifest(built.candidate, TRANCHE, "pending")
    built.review()
    coverage = log.sign_off(TRANCHE).coverage
    assert (coverage.layers[-2:], coverage.canaries, coverage.model[:11]) == (["ner", "ocr"], 9, "en_core_web")
    assert "000.png" in pl.read_csv(built.folder / "queue.csv")["text"]

    monkeypatch.setenv("PATH", str(built.folder))
    assert "scans_pass" in " ".join(built("release", TRANCHE, "--json", expect=1).json["causes"])


def test_a_slip_in_the_label_is_answered_with_the_candidates_that_exist(built):
    assert f"Name one of {TRANCHE}, or run" in built("review", "2026-11", "--reviewer", "script", expect=2).err


def test_a_scan_counts_equal_findings_in_one_line(built):
    (folder := built.folder / "out").mkdir()
    (folder / "a.txt").write_text("Zorblax\nXanthippe")
    lines = built("scan", folder, expect=1).out.splitlines()
    assert lines[:-1] == ["a.txt, a line: a word outside the vocabulary (vocabulary), 2 times"]
