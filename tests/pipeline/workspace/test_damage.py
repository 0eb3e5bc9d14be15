"""Records that are damaged, and workspaces in odd places."""

import subprocess
import sys

import pytest

from books.problems import BadInput
from pipeline.registers.review_log import Decision, ReviewLog
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE, Tieout


def leak_report(phrase):
    return Decision(reviewer="script", tranche=TRANCHE, digest=phrase, attempt="a", operators=[], reported=[phrase])


@pytest.fixture
def log(tmp_path):
    log = ReviewLog(Workspace(tmp_path))
    log.record(leak_report("first"), leak_report("second"))
    return log


@pytest.mark.parametrize(("lost", "kept"), [(1, ["first", "second"]), (2, ["first"]), (40, ["first"])])
def test_a_last_decision_counts_if_it_is_whole_with_or_without_its_newline(log, tmp_path, lost, kept):
    file = tmp_path / "review" / "decisions.jsonl"
    file.write_bytes(file.read_bytes()[:-lost])
    assert log.has_leak("second") == ("second" in kept)
    log.record(leak_report("third"))
    assert [decision.digest for decision in log.decisions()] == [*kept, "third"]


def test_a_bad_line_of_the_review_log_is_named(log, tmp_path):
    file = tmp_path / "review" / "decisions.jsonl"
    file.write_text(file.read_text().replace("\n", "\n\nZqsecret\n", 1))
    with pytest.raises(BadInput, match=r"decisions\.jsonl, line 3 is damaged") as refusal:
        log.decisions()
    assert "Zqsecret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{}", "no format_version"),
        ('{"format_version": 2}', "lists no export"),
        ('{"format_version": 2, "exports": [{"Zqsecret": 1}]}', "Its `exports`"),
        ('{"format_version": 2, "exp', "EOF while parsing"),
    ],
)
def test_a_damaged_list_of_exports_is_named_with_its_cause_and_a_way_out(tieout, text, cause):
    tieout.add()
    file = tieout.settings.with_name("exports.json")
    file.write_text(text)
    for said in (tieout("status").out, tieout.add(expect=2).err):
        assert all(part in said for part in (str(file), cause, "move it away")) and "Zqsecret" not in said
    file.unlink()
    tieout("add", "Zephrine Works", next(file.parent.glob("raw/*/*")), "--consent", "test data")
    assert tieout("status", "--json").json["operators"][0]["state"] == "ready"


def test_an_emptied_record_of_releases_does_not_free_the_released_months(released):
    (released.home / "releases.json").write_text("{}")
    assert "releases.json is damaged" in released("status", expect=2).err


@pytest.mark.slow
def test_a_workspace_works_in_a_folder_whose_name_means_something_in_a_url(tmp_path):
    (folder := tmp_path / "my%20books? #1").mkdir()
    tieout = Tieout(folder)
    tieout.add()
    tieout.build(2)
    # As the daemon and the web UI open it, before they have imported anything of tieout.
    program = "import dagster, sys; print(dagster.DagsterInstance.from_config(sys.argv[1]).get_runs_count())"
    done = subprocess.run([sys.executable, "-c", program, tieout.home / "dagster"], capture_output=True, text=True)
    assert done.returncode == 0 and int(done.stdout) > 0, done.stderr
    assert list(tmp_path.iterdir()) == [folder]
