import json
import os
import signal
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from harness.tools import TOOLS
from harness.tranche import Tranche
from tests.harness.closes import RECORD, REFERENCE, reference_calls, write_tranche
from tests.ledgers import ROOT, needs

TIEOUT = [sys.executable, "-c", "import sys; from pipeline.cli.program import main; sys.exit(main())"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "TIEOUT_HARNESS_PYTHON": sys.executable}


@pytest.fixture
def tranche(tmp_path):
    return write_tranche(tmp_path / "tranche")


def session(command, calls, mode):
    """The tools that the real client is offered, and its replies."""

    async def run():
        program, *arguments = map(str, [*command, "--instance", RECORD.instance_id])
        async with Client(StdioServerParameters(command=program, args=arguments, env=ENVIRONMENT), mode=mode) as client:
            listed = await client.list_tools()
            return [tool.name for tool in listed.tools], [await client.call_tool(*call) for call in calls]

    return anyio.run(run)


def reference(tranche):
    return [(call.tool, call.arguments) for call in reference_calls(tranche / "tasks" / RECORD.instance_id, REFERENCE)]


def test_the_reference_passes_through_the_command_and_the_client_is_sent_no_grade(tranche, tmp_path):
    calls = [("query_ledger", {"sql": "SELECT 1"}), ("get_invoice", {"id": 1}), *reference(tranche)]
    names, replies = session([*TIEOUT, "serve", tranche, "--result", tmp_path / "results"], calls, "auto")
    assert (names, [reply.is_error for reply in replies[:3]]) == (list(TOOLS), [False, True, False])
    assert json.loads(replies[-1].content[0].text)["result"] == {"finished": True, "decision": "close"}
    assert json.loads((tmp_path / "results").read_text())["passed"]


def test_the_harness_serves_without_graders_and_its_state_is_graded_later(tranche, tmp_path, tieout):
    apart, states = (tranche / "graders").rename(tmp_path / "apart"), tmp_path / "states"
    session(["bash", tranche / "harness/serve.sh", "--state", states], reference(tranche)[:-1], "legacy")
    result = tieout("grade", tranche, states, "--states", "--graders", apart).json
    assert (result["reconciliation"], result["diagnosis"], result["passed"]) == (1, 1, False)
    assert "--states" in tieout("grade", tranche, states, "--graders", apart, expect=1).err


def test_a_server_that_is_stopped_still_grades_the_work_so_far(tranche, tmp_path):
    command = ["bash", tranche / "harness/serve.sh", "--instance", RECORD.instance_id, "--result", tmp_path / "results"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT, text=True) as server:
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", {"name": "get_gl_entries"})]):
            print(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}), file=server.stdin)
            server.stdin.flush()
            assert "result" in json.loads(server.stdout.readline())
        assert (tmp_path / "results").read_text() == ""
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 128 + signal.SIGTERM
    assert json.loads((tmp_path / "results").read_text())["progress"] == 0


def test_what_would_lose_the_result_is_refused_before_the_agent_starts(tranche, tmp_path, tieout):
    def refusal(*flags, instance=RECORD.instance_id):
        return tieout("serve", tranche, "--instance", instance, *flags, expect=2).err

    assert "no such task" in refusal(instance="../graders")
    assert "cannot be written" in refusal("--result", tmp_path / "nowhere" / "results")
    (tranche / "graders").rename(tmp_path / "apart")
    assert "--graders" in refusal("--result", tmp_path / "results")


def test_a_submission_is_not_taken_for_a_state(tranche, tmp_path):
    (tmp_path / "answers").write_text(REFERENCE.model_dump_json())
    ((_, result),) = Tranche(tranche).grade_file(tmp_path / "answers", states=True)
    assert (result.passed, "without --states" in result.error) == (None, True)


@pytest.mark.slow
@needs("chromium")
def test_the_same_server_offers_screens(tranche):
    names, (reply,) = session(["bash", tranche / "harness/serve.sh", "--screens"], [("screenshot", {})], "auto")
    assert ("get_gl_entries" in names, reply.is_error, reply.content[-1].mime_type) == (False, False, "image/png")
