import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from harness.tranche import Tranche
from tests.harness import full_close
from tests.harness.closes import reference_calls
from tests.integration.images import BASE, Container, build
from tests.ledgers import needs
from tranches.exports import harbor

pytestmark = [
    pytest.mark.integration,
    needs("buildah"),
    pytest.mark.skipif(not BASE, reason="see tests/integration/install.sh"),
]


def harbor_rewards(folder, agent, jobs):
    environment = {**os.environ, "HARBOR_TELEMETRY": "0", "PYTHONPATH": str(Path(__file__).parent)}
    environment |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "PYTHONDONTWRITEBYTECODE": "1"}
    command = ["harbor", "run", "--path", "tasks", "--agent", agent, "--jobs-dir", jobs, "--n-concurrent", "1"]
    command += ["--env", "harbor_environment:Buildah"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    trials = [json.loads(path.read_text()) for path in folder.glob(f"{jobs}/*/*/result.json")]
    assert [trial["exception_info"] for trial in trials] == [None] * len(trials)
    return [trial["verifier_result"]["rewards"] for trial in trials]


def rewards(score):
    return dict.fromkeys(["reward", "passed", "reconciliation", "diagnosis", "progress"], score)


@needs("harbor")
def test_harbors_oracle_scores_1_and_its_no_op_0(built):
    built.build(2)
    built.review()
    built("release", "2026-12")
    built("export", built.home / "released" / "2026-12", "--format", "harbor", "--to", built.folder / "tasks")
    for agent, score in {"oracle": 1, "nop": 0}.items():
        assert harbor_rewards(built.folder, agent, agent) == [rewards(score)] * 2


@needs("harbor")
def test_in_one_shared_image_a_full_close_is_drawn_and_passed_with_the_tools(tmp_path):
    tranche, out = full_close.write_tranche(tmp_path), tmp_path / "tasks"
    out.mkdir()
    harbor.write(tranche, "2026-12", [full_close.RECORD], out, one_image=True)
    build(out / "image", "--tag", "tieout-tasks:2026-12")
    calls = reference_calls(tranche / "tasks" / full_close.INSTANCE, full_close.REFERENCE)
    drawn = (full_close.POLICY, full_close.METER, full_close.INVOICE, full_close.NOTE)
    steps = [*(("view_page", {"path": path}) for path in drawn), *((call.tool, call.arguments) for call in calls)]
    script = ["#!/bin/sh -e", f"pdftoppm -png /task/{full_close.INVOICE} /tmp/page"]
    script += [shlex.join(["tieout-tools", tool, json.dumps(arguments)]) for tool, arguments in steps]
    (out / full_close.INSTANCE / "solution" / "solve.sh").write_text("\n".join(script))
    assert harbor_rewards(tmp_path, "oracle", "jobs") == [rewards(1)]


def test_a_task_runs_in_the_agents_image_and_is_graded_in_the_harnesss(built, request):
    tranche, work = built.candidate, built.folder / "work"
    record = next(iter(Tranche(tranche).records.values()))
    options = ["--file", tranche / "harness" / "Dockerfile"]
    agent = Container(build(tranche, *options, "--target", "agent", "--build-arg", f"INSTANCE={record.instance_id}"))
    request.addfinalizer(agent.remove)
    harness = Container(build(tranche, *options))
    request.addfinalizer(harness.remove)

    assert set(agent.run("grep", "-rlE", "expected_cents|TASK_[0-9a-f]{16}", "/opt", "/task").stdout.split()) <= {
        f"/task/{path.relative_to(tranche / 'tasks' / record.instance_id)}"
        for path in tranche.glob(f"tasks/{record.instance_id}/**/*")
    }
    for container in (agent, harness):
        assert container.run("find", "/", "-xdev", "-name", "graders", "-o", "-name", "instances.*").stdout == ""

    work.mkdir()
    program = (
        "import polars, sys; polars.read_parquet('ledger/journal.parquet'); open('/work/a', 'w').write(sys.argv[1])"
    )
    answer = record.oracle.reference_submission.model_dump_json()
    assert agent.run("python", "-c", program, answer, mounts=["--bind", work, "/work"]).returncode == 0
    grade = ["python", "-m", "harness.verifier", "/tranche", "/work/a", "--instance", record.instance_id]
    done = harness.run(*grade, mounts=["--ro-bind", work, "/work", "--ro-bind", tranche, "/tranche"])
    assert json.loads(done.stdout)["passed"], done.stderr
    serve = ["bash", "/tranche/harness/serve.sh", "--instance", record.instance_id]
    assert harness.run(*serve, mounts=["--ro-bind", tranche, "/tranche"]).returncode == 0
