"""The record, replay and office commands."""

import base64
import json
import re
import signal
import subprocess
import urllib.request

import anyio
import pytest
from mcp import Client, StdioServerParameters

from harness.screens.driver.actions import GESTURES
from harness.screens.trajectories.trajectory import Trajectory
from tests.harness.closes import RECORD, RIGHT, write_tranche
from tests.harness.test_serve import ENVIRONMENT, TIEOUT
from tests.ledgers import needs

ID = RECORD.instance_id


@pytest.fixture
def tranche(tmp_path):
    return write_tranche(tmp_path / "tranche")


def test_tool_runs_are_recorded_and_replayed_with_or_without_graders(tieout, tranche, tmp_path):
    out = tmp_path / "out"
    made = tieout("record", tranche, "--tools", "--episodes", 2, "--to", out, "--json").json["episodes"]
    assert [(each["path"], each["passed"]) for each in made] == [(f"{out}/{ID}", True), (f"{out}/{ID}-1", True)]
    assert "2 of 2 episodes replay" in tieout("replay", out, "--tranche", tranche).err
    assert "never overwritten" in tieout("record", tranche, "--tools", "--to", out, expect=2).err

    (tranche / "graders").rename(tmp_path / "apart")
    header = out / ID / "episode.json"
    header.write_text(json.dumps({**json.loads(header.read_text()), "state_sha256": "0" * 64}))
    replayed = tieout("replay", out.rename(tranche / "trajectories"), "--json", expect=1)
    assert [each["difference"] for each in replayed.json["episodes"]] == ["the final state differs", None]
    assert "verdicts are not confirmed" in replayed.err


def test_bad_requests_are_explained(tieout, tranche, tmp_path, monkeypatch):
    def refusal(*words):
        return tieout(*words, expect=2).err

    out = tmp_path / "out"
    assert "outside it" in refusal("record", tranche, "--to", tranche / "episodes")
    assert "no such task" in refusal("record", tranche, "--to", out, "--instance", "TASK_0")
    assert "--instance" in refusal("record", tranche, "--to", out, "--tools", "--client", "model")
    assert "no recorded episode" in refusal("replay", tranche)
    assert "no recorded episode" in refusal("replay", tmp_path / "nowhere", "--view")
    tieout("record", tranche, "--tools", "--episodes", 2, "--to", out)
    assert "--tranche" in refusal("replay", out)
    assert "Name one" in refusal("replay", out, "--view")
    monkeypatch.delenv("TIEOUT_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt-get install chromium" in refusal("record", tranche, "--to", tmp_path / "screens")


@needs("bwrap")
def test_an_executable_is_recorded_in_the_sandbox(tieout, tranche, tmp_path):
    agent = tieout.file(f"#!/bin/sh\ncat > submission.json <<'END'\n{json.dumps(RIGHT)}\nEND\n", "candidate")
    agent.chmod(0o755)
    tieout("record", tranche, "--instance", ID, "--agent", agent, "--to", tmp_path / "out")
    run = Trajectory.read(tmp_path / "out" / ID)
    assert run.episode.agent.model_dump() == {"name": "candidate", "scripted": False}
    assert [(step.action.type, step.progress) for step in run.steps] == [("submission.json", 1)]
    tieout("replay", run.folder, "--tranche", tranche)


@pytest.mark.slow
@needs("chromium")
def test_an_mcp_client_is_recorded_on_screen_and_is_told_no_grade(tieout, tranche, tmp_path):
    words = ["record", "--instance", ID, "--client", "model", "--seed", 3, "--to", tmp_path / "out"]
    calls = [
        ("screenshot", {}),
        ("type", {"text": "\t\n"}),
        ("click", {"x": 9000, "y": 1}),
        ("click", {"x": 3, "y": 3}),
    ]

    async def play():
        program, *arguments = map(str, ["bash", tranche / "harness/screens.sh", *words])
        async with Client(StdioServerParameters(command=program, args=arguments, env=ENVIRONMENT)) as client:
            listed = await client.list_tools()
            return [tool.name for tool in listed.tools], [await client.call_tool(*call) for call in calls]

    names, replies = anyio.run(play)
    assert (names, [reply.is_error for reply in replies]) == (list(GESTURES), [False, False, True, False])
    assert re.fullmatch(r"Brief \(/close/brief\), \d+ by \d+ pixels", replies[1].content[0].text)
    run = Trajectory.read(tmp_path / "out" / f"{ID}-3")  # The client left without finishing.
    assert [step.failed for step in run.steps] == [False, False, True, False]
    assert base64.b64decode(replies[1].content[1].data) == (run.folder / run.steps[2].screenshot).read_bytes()
    assert (run.episode.agent.scripted, run.steps[-1].verdict.passed) == (False, False)
    tieout("replay", run.folder, "--tranche", tranche)


@pytest.mark.slow
def test_the_office_is_served_on_loopback_and_graded_when_it_stops(tieout, tranche):
    command = [*TIEOUT, "office", tranche, "--instance", ID, "--no-browser", "--home", tieout.home]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=ENVIRONMENT, text=True
    ) as server:
        try:
            address, port = re.search(r"(http://127\.0\.0\.1:(\d+))", server.stderr.readline()).groups()
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                assert b"Sign in" in page.read()
            assert "--port" in tieout("office", tranche, "--instance", ID, "--port", port, expect=2).err
        finally:
            server.send_signal(signal.SIGTERM)
        assert json.loads(server.communicate(timeout=60)[0])["progress"] == 0
