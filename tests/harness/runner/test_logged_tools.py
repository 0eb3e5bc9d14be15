import json
import os
import signal
import subprocess
import sys

import pytest

from harness.reference import play
from harness.runner.logged_tools import LOG, replay
from harness.tranche import Tranche
from harness.verifier import verify
from tests.harness.closes import RECORD, REFERENCE, Agent, reference_calls, write_folder, write_tranche
from tests.ledgers import ROOT
from tests.tasks import folder_at


def write_log(path, calls):
    path.write_text("".join(f"{call.model_dump_json()}\n" for call in calls))
    return path


def test_a_replay_comes_to_the_same_state_with_late_records_and_junk(tmp_path):
    record = folder_at(tmp_path / "task", 3)
    live, again = Agent(tmp_path / "task").environment, Agent(tmp_path / "task").environment
    log = write_log(tmp_path / LOG, [call for call, _ in play(live, record.oracle.reference_submission)])
    log.write_bytes(b"\xff{\n[]\n" + log.read_bytes())
    replay(again, log)
    assert again.state == live.state and live.state.late


def test_the_verifier_gives_no_approval_that_was_not_asked_for(tmp_path):
    tranche = Tranche(write_tranche(tmp_path / "tranche"))
    calls = reference_calls(tranche.task_folder(RECORD.instance_id), REFERENCE)

    def passed(calls):
        return verify(tranche, RECORD.instance_id, tmp_path / "none.json", write_log(tmp_path / LOG, calls)).passed

    assert (passed(calls), passed(call for call in calls if call.tool != "request_approval")) == (True, False)


@pytest.mark.slow
def test_the_command_keeps_its_episode_when_the_background_process_is_ended(tmp_path):
    def step():
        command = [sys.executable, "-m", "harness.runner.logged_tools", task, "get_close_status"]
        return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)["step"]

    task, steps = write_folder(tmp_path / "task"), []
    for _ in range(2):
        try:
            steps += [step(), step()]
        finally:
            os.kill(int((task / ".tools" / "pid").read_text()), signal.SIGKILL)
    assert (steps, len((task / LOG).read_text().splitlines())) == ([1, 2, 3, 4], 4)
