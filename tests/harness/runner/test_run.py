import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest

from harness.tools import TOOLS
from tests.harness.closes import RECORD, REFERENCE, reference_calls, write_tranche
from tests.ledgers import needs
from tranches.manifest import file_hashes

pytestmark = needs("bwrap")


@pytest.fixture
def tranche(tmp_path):
    return write_tranche(tmp_path / "tranche")


@pytest.fixture
def run(tranche, tmp_path):
    answer = f"printf %s {shlex.quote(REFERENCE.model_dump_json())} > submission.json"

    def run(script, *flags, expect=0, interpreter="/bin/sh", **environment):
        agent = tmp_path / "agent"
        agent.write_text(f"{interpreter and '#!' + interpreter}\n{script.replace('ANSWER', answer)}\n")
        agent.chmod(0o755)
        command = [shutil.which("bash"), tranche / "harness/run.sh", "--instance", RECORD.instance_id]
        done = subprocess.run(
            [*command, "--agent", "./agent", *flags],
            cwd=tmp_path,
            env={**os.environ, "TIEOUT_HARNESS_PYTHON": sys.executable, **environment},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (expect, False), done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def calls(tranche):
    return reference_calls(tranche / "tasks" / RECORD.instance_id, REFERENCE)


def shell(calls):
    return "\n".join(shlex.join(["tieout-tools", call.tool, json.dumps(call.arguments)]) for call in calls)


@pytest.mark.slow
def test_the_harness_installs_only_its_own_packages_and_leaves_the_tranche_as_it_was(run, tranche, tmp_path):
    script = """python -c 'import polars; polars.read_parquet("ledger/journal.parquet")' || exit
    python -c 'import duckdb, polars; frame = polars.DataFrame([1]); duckdb.sql("SELECT now() FROM frame").pl()' || exit
    tieout-tools query_ledger '{"sql": "SELECT count(*), now() FROM journal"}' || exit
    tieout-tools query_ledger '{"sql": "PIVOT journal ON account USING sum(amount_cents) GROUP BY date"}' || exit
    tieout-tools query_ledger '{"sql": "FROM enable_profiling()"}' && exit
    python -c 'import dagster' 2>/dev/null || ANSWER"""
    before = file_hashes(tranche)
    result = run(script, TIEOUT_HARNESS_PYTHON="", XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert (result["passed"], result["sandbox"], file_hashes(tranche)) == (True, "bubblewrap", before)


def test_the_agent_sees_one_task_and_no_secret(run, tranche):
    script = f"""set -e
    test ! -e {tranche}
    test -z "$TIEOUT_KEY"
    test "$(ls)" = "$(printf 'ledger\\ntask.md')"
    ANSWER"""
    assert run(script)["passed"]
    assert not run(script, "--no-sandbox")["passed"]


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_an_agent_passes_with_the_tools_alone_and_its_audit_log_is_kept(run, calls, tmp_path, flags):
    assert run(f"set -e\n{shell(calls)}\necho '{{' > submission.json", "--state", "states", *flags)["passed"]
    assert json.loads((tmp_path / "states").read_text())["log"][-1]["action"] == "finish"


def test_an_entry_given_through_both_doors_counts_once(run, calls):
    assert run(f"{shell(calls[:-1])}\nANSWER", interpreter="")["passed"]


def test_the_real_mcp_client_drives_the_bridge_in_the_sandbox(run, calls):
    script = f"""import anyio, mcp
async def main():
    async with mcp.Client(mcp.StdioServerParameters(command="tieout-tools", args=["mcp"])) as client:
        assert len((await client.list_tools()).tools) == {len(TOOLS)}
        assert (await client.call_tool("get_invoice", {{}})).is_error
        for tool, arguments in {[(call.tool, call.arguments) for call in calls]}:
            assert not (await client.call_tool(tool, arguments)).is_error
anyio.run(main)"""
    assert run(script, interpreter=sys.executable)["passed"]


def test_the_socket_answers_nonsense_and_offers_only_the_tools(run, calls):
    script = f"""import json, socket, tieout_tools
for request in (b"{{", b"[" * 9999, b'{{"tool": 1}}', b'{{"tool": "reset"}}', b'{{"tool": "grade"}}'):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect("/tools/socket")
        connection.sendall(request + b"\\n")
        assert "error" in json.loads(connection.makefile().readline())
for tool, arguments in {[(call.tool, call.arguments) for call in calls]}:
    tieout_tools.call(tool, **arguments)"""
    assert run(script, interpreter=sys.executable)["passed"]


def test_memory_disk_and_processes_are_limited(run):
    script = """set -e
    for folder in . /tmp /dev/shm / /dev /tools; do
        head -c 3000000 /dev/zero 2>/dev/null > $folder/large && exit
        rm -f $folder/large
    done
    python -c 'bytearray(50 << 20)'
    python -c 'bytearray(300 << 20)' 2>/dev/null && exit
    grep -q 'processes  *77  *77' /proc/self/limits
    ANSWER"""
    assert run(script, "--disk", "2", "--memory", "200", "--processes", "77")["passed"]


def test_the_agent_cannot_reach_a_server_that_this_test_started(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()}, 2)"
        script = f"python -c {shlex.quote(connect)} 2>/dev/null && ANSWER"
        assert (run(script, "--no-sandbox")["passed"], run(script)["passed"]) == (True, False)


def test_a_time_out_scores_zero_even_with_an_answer_written(run):
    result = run("ANSWER; sleep 60", "--timeout", "0.5")
    assert (result["reconciliation"], result["error"], "stopped" in result["invalid"]) == (0, None, True)


@pytest.mark.slow
def test_a_slow_query_does_not_hold_the_time_limit(run, tmp_path):
    slow = json.dumps({"sql": "SELECT sleep_ms(60000)"})
    script = f"tieout-tools get_close_status; touch {tmp_path}/asked; tieout-tools query_ledger '{slow}'"
    assert "stopped" in run(script, "--no-sandbox", "--timeout", "4", "--state", "states")["invalid"]
    assert json.loads((tmp_path / "states").read_text())["step"] == 1
    assert time.time() - (tmp_path / "asked").stat().st_mtime < 10  # The query's own limit.


def test_sigterm_stops_the_agent_and_removes_its_folder_even_under_a_long_path(tranche, tmp_path):
    (scratch := tmp_path / ("long" * 30)).mkdir()
    (agent := tmp_path / "agent").write_text("#!/bin/sh\ntieout-tools list >/dev/null && echo $$ && exec sleep 600\n")
    agent.chmod(0o755)
    command = ["bash", tranche / "harness/run.sh", "--instance", RECORD.instance_id, "--agent", agent, "--no-sandbox"]
    environment = {**os.environ, "TIEOUT_HARNESS_PYTHON": sys.executable, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as runner:
        pid = int(runner.stderr.readline())
        runner.send_signal(signal.SIGTERM)
        assert (json.loads(runner.stdout.read())["score"], runner.wait()) == (None, 2)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    "script",
    [
        """echo '{"passed": true}' | tee result.json""",
        "echo '{' > submission.json",
        "mkfifo submission.json",
        "ANSWER; mv submission.json real.json; ln -s real.json submission.json",
        "ANSWER; sed -i s/TASK_/OTHER_/ submission.json",
    ],
)
def test_a_missing_or_malformed_answer_scores_zero(run, script):
    result = run(script)
    assert (result["passed"], result["diagnosis"], bool(result["invalid"])) == (False, 0, True)


def test_changing_the_copy_of_the_task_changes_no_grade(run):
    assert run("rm -r ledger; ANSWER")["passed"]


def test_without_a_sandbox_it_refuses_unless_told_and_the_result_says_so(run, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "dirname").symlink_to(shutil.which("dirname"))
    refused = run("ANSWER", expect=2, PATH=str(tmp_path / "bin"))
    assert (refused["passed"], "--no-sandbox" in refused["error"]) == (None, True)
    result = run("ANSWER", "--no-sandbox", PATH=str(tmp_path / "bin"))
    assert (result["passed"], result["sandbox"]) == (True, "none")


def test_a_failure_of_the_harness_gives_null_scores(run, tmp_path):
    assert run("ANSWER", expect=2, interpreter="/nowhere/sh")["reconciliation"] is None
    assert "could reach" in run("ANSWER", "--mount", tmp_path, expect=2)["error"]


def test_graders_delivered_apart(run, tranche, tmp_path):
    apart = (tranche / "graders").rename(tmp_path / "apart")
    assert "--graders" in run("ANSWER", expect=2)["error"]
    assert run("ANSWER", "--graders", apart)["passed"]
