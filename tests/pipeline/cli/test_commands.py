import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

import pytest

from books.synthetic import write_operators
from faults.injector.mix import FAMILIES
from harness.tranche import read_records
from pipeline.cli.command_list import GROUPS
from pipeline.cli.program import parser
from tests.conftest import TRANCHE
from tests.ledgers import ROOT, needs

COMMAND = str(Path(sys.executable).with_name("tieout"))
SLOW_TO_IMPORT = {"dagster", "great_expectations", "leak_audit.scanning", "presidio_analyzer", "flask", "mcp"}


@pytest.mark.slow
@needs("tesseract")
def test_the_demo_grades_a_full_close_signs_nothing_and_keeps_out_of_the_real_workspace(tieout):
    demo = tieout("demo", "--json").json
    assert [(r["reconciliation"], r["diagnosis"]) for r in demo["results"].values()] == [(1, 1), (0, 0)]
    assert demo["scores"]["empty"] == 0 < demo["scores"]["half"] < 1 == demo["scores"]["right"]
    records = read_records(Path(demo["path"]) / "graders")
    [close] = [r for r in records if r.oracle.matters]
    assert (close.instance_id, demo["pictures"]) == (demo["instance_id"], True)
    assert len(close.oracle.matters) >= 30
    assert {(r.source.synthetic, r.deidentification.leak_audit) for r in records} == {(True, "pending")}
    assert (len({r.source.operator for r in records}), {r.level for r in records}) == (4, {2, 3, 4})
    assert {r.family for r in records} == set(FAMILIES)
    assert len({r.fault.kind for r in records}) >= 8
    assert not list(tieout.home.rglob("signoff.json"))
    tieout.add()
    tieout.build()
    assert not any(record.source.synthetic for record in read_records(tieout.candidate / "graders"))


@pytest.mark.slow
def test_without_tesseract_the_demo_has_no_pictures_and_says_so(tieout, monkeypatch):
    monkeypatch.setenv("PATH", "")
    said = tieout("demo").out
    assert "Tesseract is not installed" in said
    assert re.search(r"The right answer +score 1.00, passed", said)


def test_without_tesseract_a_full_close_with_pictures_is_refused_before_any_work(tieout, monkeypatch):
    tieout.add()
    monkeypatch.setenv("PATH", "")
    said = tieout("build", "--level", "4", expect=2).err
    assert "install tesseract-ocr" in said
    assert "--no-pictures" in said
    assert not list(tieout.home.rglob("request.json"))


@pytest.mark.slow
@needs("tesseract")
def test_the_readmes_commands(tieout, monkeypatch):
    monkeypatch.chdir(tieout.folder)
    write_operators(tieout.folder)[1].export.rename("books.csv")
    commands = re.findall(r"(?m)^tieout (.*)", "".join((ROOT / "README.md").read_text().split("```")[1::2]))
    assert len(commands) == 9
    for command in commands:
        if command.startswith("review"):  # The desk has tests of its own, in a browser.
            parser().parse_args(shlex.split(command, comments=True))
            run = tieout.review(reviewer="Your Name")
        elif command.startswith("words"):  # So has the word queue.
            run = tieout(*shlex.split(command, comments=True), "--export", "words.csv")
        else:
            run = tieout(*shlex.split(command.replace(".tieout/", f"{tieout.home}/"), comments=True))
        assert "Next: " in run.err


def test_every_command_has_help_with_an_example_that_parses(tieout, monkeypatch):
    monkeypatch.chdir(tieout.folder)
    tieout.file("ab" * 32, "supplier.pub")
    commands = re.findall(r"(?m)^    ([a-z-]+)\b", tieout("--help").out)
    assert len(commands) > 20
    for command in commands:
        example = tieout(command, "--help").out.splitlines()[-1].removeprefix("example: tieout").partition(" > ")[0]
        assert parser().parse_args(shlex.split(example)).command == command


def imported_by(*command_lines):
    """The modules that a new process has once it has run each of these, which must end in help or a usage error."""
    program = """
import sys
from pipeline.cli.program import main
for line in sys.argv[1:]:
    try:
        sys.exit(f"{line} ran, with status {main(line.split())}")
    except SystemExit as stop:
        assert stop.code in (0, 2), stop.code
print(*sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program, *command_lines], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("line", "commands"),
    [("--help", []), ("build --help", ["build"]), ("--home status build --tranche never", ["build"])],
)
def test_help_and_usage_errors_import_only_their_command_and_neither_dagster_nor_the_scans(line, commands):
    modules = imported_by(line)
    assert not modules & SLOW_TO_IMPORT
    assert re.findall(r"pipeline\.cli\.commands\.(\w+)", " ".join(modules)) == commands


def test_every_module_of_commands_is_listed_and_declares_its_arguments_without_slow_imports():
    modules = imported_by(*(f"{name} --help" for group in GROUPS for name in group.summaries))
    assert not modules & SLOW_TO_IMPORT
    files = (ROOT / "pipeline" / "cli" / "commands").glob("[a-z]*.py")
    assert {f"pipeline.cli.commands.{file.stem}" for file in files} <= modules


def test_a_released_group_still_declares_its_commands():
    from pipeline.arguments import episodes

    declared = {}
    episodes.declare(lambda name, about, example: declared.setdefault(name, ArgumentParser()))
    assert list(declared) == ["grade", "serve"]
    assert declared["grade"].parse_args([TRANCHE, "answers.jsonl", "--states"]).states


def test_a_label_stands_for_its_tranche_unless_a_folder_has_that_name(released, monkeypatch):
    monkeypatch.chdir(released.folder)
    assert released("verify", TRANCHE, "--json").json["status"] == "released"
    shutil.rmtree(released.home / "released" / TRANCHE)
    assert released("verify", TRANCHE, "--json").json["status"] == "pending"
    assert "no tranche of this workspace" in released("verify", "2027-01", expect=2).err
    (released.folder / TRANCHE).mkdir()
    released("verify", TRANCHE, expect=1)


def test_status_follows_a_candidate_to_its_recall_and_needs_the_key(built, monkeypatch):
    def status():
        run = built("status", "--json")
        return run.json["tranches"][0]["state"], run.err.removeprefix("Next: tieout ").partition(" --home")[0]

    assert status() == ("in review", f"review {TRANCHE} --reviewer NAME")
    result = built.home / "builds" / TRANCHE / "result.json"
    kept = result.rename(built.folder / "result.json")
    assert status() == ("building", f"Next: unless it is running, give the build command of {TRANCHE} again.\n")
    kept.rename(result)
    built.review()
    assert status() == ("signed", f"release {TRANCHE}")
    built("release", TRANCHE)
    assert status() == ("released", f"deliver {TRANCHE} --to CUSTOMER")
    built("recall", TRANCHE)
    assert status() == ("recalled", f"build --tranche {TRANCHE}.2 --instances 8")
    monkeypatch.delenv("TIEOUT_KEY")
    assert "key is missing" in built("status", expect=2).err


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "send"), [(signal.SIGINT, os.killpg), (signal.SIGKILL, os.kill)])
def test_a_stopped_build_leaves_no_worker_and_no_candidate_and_can_be_run_again(tieout, stop, send):
    tieout("add", "Zephrine Works", write_operators(tieout.folder)[0].export, "--consent", "test data")
    command = [COMMAND, "build", "--tranche", TRANCHE, "--instances", "600", "--level", "1", "--home", tieout.home]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would pass on that it ignores Ctrl-C.
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as build:
        assert any("tasks certified" in line for line in build.stderr)
        send(build.pid, stop)
        _, said = build.communicate(timeout=60)  # The pipe closes only once every worker has ended.
    assert ("Traceback" in said, tieout.candidate.exists()) == (False, False)
    tieout.build()
    tieout("verify", tieout.candidate)
