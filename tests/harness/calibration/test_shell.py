import json

import pytest

from harness.calibration.attempts.modes import begin
from harness.calibration.content import Content
from tests.harness.full_close import INSTANCE, INVOICE, NOTE, RIGHT, write_tranche
from tests.ledgers import needs

pytestmark = needs("bwrap")


@pytest.fixture
def episode(tmp_path):
    with begin(Content(write_tranche(tmp_path)), "files", INSTANCE) as episode:
        yield episode


def bash(episode, command, **more):
    return episode.step("bash", {"command": command, **more}).text


def test_a_model_works_on_the_files_looks_at_what_it_drew_and_hands_in(episode, tmp_path):
    assert bash(episode, "ls; echo kept > /tmp/note") == "files\nledger\ntask.md\n"
    assert bash(episode, f"cat /tmp/note; test -e {tmp_path}/tranche") == "kept\n[exit status 1]"
    draw = f'import pypdfium2; pypdfium2.PdfDocument("{INVOICE}")[0].render().to_pil().save("/tmp/page.jpg")'
    assert bash(episode, f"python -c '{draw}'") == "[no output]"
    for tool, path in ("view_picture", "/tmp/page.jpg"), ("view_picture", NOTE), ("view_page", INVOICE):
        assert episode.step(tool, {"path": path}).png[1:4] == b"PNG"
    bash(episode, f"echo '{json.dumps(RIGHT)}' > submission.json")
    assert episode.grade("").passed
    assert len(episode.subject.state().entries) == len(RIGHT["adjustments"])


def test_bad_calls_get_an_answer_and_the_shell_goes_on(episode):
    assert "bash takes command, seconds" in episode.step("bash", {"cmd": "ls"}).text
    assert episode.step("view_picture", {"path": "files"}).text == "There is no such file."
    assert "cannot identify" in episode.step("view_picture", {"path": "task.md"}).text
    assert bash(episode, "echo begun; sleep 60", seconds=1) == "begun\n[stopped after 1 seconds]"
    long = bash(episode, "sleep 60 & seq 100000")
    assert long.startswith("1\n") and long.endswith("\n100000\n") and "bytes are left out" in long
    assert not episode.done()
    assert episode.grade("").score == 0


def test_a_script_shares_the_close_with_the_tools(episode):
    bash(episode, """tieout-tools submit_findings '{"tie_out_cents": 5}'""")
    assert episode.subject.state().tie_out_cents == 5
