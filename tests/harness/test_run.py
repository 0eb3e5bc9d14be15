import json
import os
import shlex
import shutil
import socket
import subprocess
import sys

import pytest

from harness.tranche import read_records
from tests.ledgers import needs

pytestmark = needs("bwrap")


@pytest.fixture
def run(built):
    record = read_records(built.candidate / "graders")[0]
    answer = f"printf %s {shlex.quote(record.oracle.reference_submission.model_dump_json())} > submission.json"

    def run(script, *flags, expect=0, interpreter="/bin/sh", **environment):
        agent = built.file(f"#!{interpreter}\n{script.replace('ANSWER', answer)}\n", "agent")
        agent.chmod(0o755)
        command = [shutil.which("bash"), built.candidate / "harness/run.sh", "--instance", record.instance_id]
        done = subprocess.run(
            [*command, "--agent", "./agent", *flags],
            cwd=built.folder,
            env={**os.environ, "TIEOUT_HARNESS_PYTHON": sys.executable, **environment},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (expect, False), done.stderr
        return json.loads(done.stdout)

    return run


def test_the_harness_installs_only_its_own_packages_and_leaves_the_tranche_as_it_was(run, built):
    script = """python -c 'import polars; polars.read_parquet("ledger/journal.parquet")' || exit
    python -c 'import dagster' 2>/dev/null || ANSWER"""
    result = run(script, TIEOUT_HARNESS_PYTHON="", XDG_CACHE_HOME=str(built.folder / "cache"))
    assert (result["passed"], result["sandbox"]) == (True, "bubblewrap")
    built("verify", built.candidate)


def test_the_agent_sees_one_task_and_no_secret(run, built):
    script = f"""set -e
    test ! -e {built.home}
    test -z "$TIEOUT_KEY"
    test "$(ls)" = "$(printf 'ledger\\ntask.md')"
    ANSWER"""
    assert run(script)["passed"]
    assert not run(script, "--no-sandbox")["passed"]


def test_the_agent_cannot_reach_a_server_that_this_test_started(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()}, 2)"
        script = f"python -c {shlex.quote(connect)} 2>/dev/null && ANSWER"
        assert (run(script, "--no-sandbox")["passed"], run(script)["passed"]) == (True, False)


def test_a_time_out_scores_zero_even_with_an_answer_written(run):
    result = run("ANSWER; sleep 60", "--timeout", "0.5")
    assert (result["reconciliation"], result["error"], "stopped" in result["invalid"]) == (0, None, True)


@pytest.mark.parametrize(
    "script",
    [
        """echo '{"passed": true}'""",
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


def test_a_failure_of_the_harness_gives_null_scores(run, built):
    assert run("ANSWER", expect=2, interpreter="/nowhere/sh")["reconciliation"] is None
    assert "could reach" in run("ANSWER", "--mount", built.folder, expect=2)["error"]


def test_graders_delivered_apart(run, built):
    apart = (built.candidate / "graders").rename(built.folder / "apart")
    assert "--graders" in run("ANSWER", expect=2)["error"]
    assert run("ANSWER", "--graders", apart)["passed"]
