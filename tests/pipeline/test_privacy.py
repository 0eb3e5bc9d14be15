"""Marker names go in, stages are made to fail, and the markers must come out nowhere but the private files."""

import subprocess
import sys
import zlib

import polars as pl
import pytest

import pipeline.build.stages as build_stages
import pipeline.intake.stages as operator_stages
from faults.generate import collecting
from tests.conftest import TRANCHE

MARKERS = ("zqoperator", "zqparty", "zqmemo", "zqaccount", "zqreceipt", "zqfile")
BOOKS = "".join(
    f"2024-0{month}-05 Zqparty | for Zqmemo\n  ; Receipt: zqreceipt.pdf\n"
    "  Expenses:Rent  $12.50\n  Assets:Bank:Zqaccount\n"
    for month in (1, 2, 3)
)
PRIVATE = {"operators", "parsed", "problems.json"}  # The exports, as given and as read, and the offending values.


def fail_with_a_cell(*args):
    pl.Series(["Zqparty"]).cast(pl.Int64)


def fail_in_a_chain(*args, **_options):
    try:
        raise KeyError("Zqmemo")
    except KeyError as error:
        raise OSError(28, "No space left on device", "zqfile") from error


def damage_raw(tieout, patch):
    raw = next(tieout.home.glob("operators/*/raw/*/*"))
    raw.write_text(raw.read_text().replace("$12.50", "Zqmemo"))


FAILURES = {
    "a damaged export": damage_raw,
    "a missing export": lambda t, patch: next(t.home.glob("operators/*/raw/*/*")).unlink(),
    "bad settings": lambda t, patch: t.edit('{type = "asset", role = "cash"}', '{type = "Zqmemo"}'),
    "a broken contract": lambda t, patch: t.edit("Zqaccount", "Other"),
    "a library quoting a cell": lambda t, patch: patch(operator_stages, "deidentify", fail_with_a_cell),
    "names that get through": lambda t, patch: patch(operator_stages, "deidentify", lambda books, *rest: books),
    "a worker that raises": lambda t, patch: patch(collecting, "build_batch", fail_with_a_cell),
    "a chained error": lambda t, patch: patch(build_stages, "assemble", fail_in_a_chain),
    "a name in a delivered path": lambda t, patch: patch(
        build_stages, "index_leaks", lambda folder, _: (folder / "Zqparty.md").write_text("Zqmemo") and []
    ),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_no_marker_reaches_a_log_a_dagster_record_or_a_report(tieout, monkeypatch, capfd, caplog, failure):
    runs = [tieout("add", "Zqoperator", tieout.file(BOOKS, "zqfile.journal"), "--consent", "test data")]
    FAILURES[failure](tieout, monkeypatch.setattr)
    bad_input = failure in ("a damaged export", "a missing export", "bad settings")
    runs.append(tieout.build(4, expect=2 if bad_input else 1))
    assert "Traceback" not in runs[1].err

    said = {"output": "".join([*capfd.readouterr(), caplog.text, *(run.out + run.err for run in runs)]).encode()}
    for path in tieout.home.rglob("*"):
        name = path.relative_to(tieout.home)
        is_record = name.parts[0] in ("dagster", "builds") or (
            path.suffix == ".json" and PRIVATE.isdisjoint(name.parts)
        )
        if path.is_file() and is_record:
            said[str(name)] = path.read_bytes() + b"".join(inflated(path.read_bytes()))
    assert failure == "bad settings" or any(name.startswith("dagster/event_log.db") for name in said)
    assert [
        (name, marker) for name, data in said.items() for marker in MARKERS if marker.encode() in data.lower()
    ] == []
    if failure not in ("a missing export", "bad settings"):
        assert "zq" in tieout("inspect").out.lower()


def inflated(data):
    """Dagster keeps its snapshots compressed inside SQLite."""
    start = -1
    while (start := data.find(b"x\x9c", start + 1)) >= 0:
        try:
            yield zlib.decompressobj().decompress(data[start : start + 2000])
        except zlib.error:
            continue


def test_a_candidate_that_failed_its_scan_can_be_neither_reviewed_nor_released(tieout, monkeypatch):
    tieout.add(BOOKS)
    FAILURES["a name in a delivered path"](tieout, monkeypatch.setattr)
    assert tieout.build(4, expect=1).json["status"] == "failed"
    tieout("review", TRANCHE, "--reviewer", "script", "--export", tieout.folder / "queue.csv", expect=1)
    tieout("release", TRANCHE, expect=1)


OFFLINE = """
import os, sys
def refuse(event, args):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("NETWORK", event, file=sys.stderr, flush=True)
        os._exit(99)
sys.addaudithook(refuse)
from pipeline.cli.program import main
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.slow
def test_building_and_scanning_never_touch_the_network(tieout, tmp_path, monkeypatch):
    """The hook ends the process before any connection or look-up is made."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    tieout.add()
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a.txt").write_text("sales@example.com")
    for args, status, said in ((["build", "--instances", "2"], 0, "no leak"), (["scan", tmp_path / "out"], 1, "EMAIL")):
        done = subprocess.run(
            [sys.executable, "-c", OFFLINE, *args, "--home", tieout.home], capture_output=True, text=True
        )
        assert (done.returncode, said in done.stdout) == (status, True), done.stderr
