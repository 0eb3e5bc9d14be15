import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness.environment import tool_schemas
from harness.schema.tables import TABLES
from harness.screens.scripting.scripted import Script, record_script
from harness.tranche import Tranche
from tests.ledgers import needs
from tests.provider import Failure, provider, solver, task_in, turn_of  # noqa: F401
from tests.tasks import folder_at
from tranches.assembly.writer import assemble
from tranches.manifest import mismatches

# ruff: noqa: F811 - `provider` is a fixture
ONCE = ["--attempts", 1]


def calibrate(built, *options, expect=0):
    return built("calibrate", "2026-12", "--json", *options, expect=expect)


def only_run(output):
    (run,) = output.json["runs"]
    return run


def ids(built):
    return sorted(Tranche(built.candidate).records)


def script(tranche, *options, started=lambda process: None):
    with subprocess.Popen(
        ["bash", "harness/calibrate.sh", *map(str, options)],
        cwd=tranche,
        env={**os.environ, "TIEOUT_HARNESS_PYTHON": sys.executable},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        started(process)
        output = process.communicate(timeout=300)
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def test_the_script_measures_the_mock_from_the_tranche_alone_and_leaves_it_unchanged(built, provider, tmp_path):
    tranche = shutil.copytree(built.candidate, tmp_path / "a lab" / "tranche")
    shutil.rmtree(built.home)
    done = script(tranche, "--model", "mockllm/model", "--limit", 2, "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    (run,) = report["runs"]
    assert (run["overall"]["attempts"], run["overall"]["pass_rate"], run["cost"]) == (6, 0, None)
    assert Path(report["path"], "score-against-cost.png").read_bytes().startswith(b"\x89PNG")
    assert mismatches(tranche) == []
    refused = script(tranche, "--model", "together/model", "--base-url", provider.url)
    assert (refused.returncode, "counts as hosted" in refused.stderr, provider.requests) == (1, True, [])


@pytest.mark.parametrize("mode", ["tools", "context"])
def test_a_model_that_solves_three_of_four_tasks(built, provider, mode):
    provider.script = solver(built.candidate, lambda task: task != ids(built)[0])
    output = calibrate(built, *provider.options, *ONCE, "--limit", 4, "--mode", mode, "--price", 2, 10)
    run = only_run(output)
    assert (run["overall"]["pass_rate"], run["by_level"]["1"]["tasks"]) == (0.75, 4)
    assert sum(kind["tasks"] for kind in run["by_kind"].values()) == 4
    assert run["cost"] == pytest.approx(0.0028 * len(provider.requests))
    assert output.json["too_easy"] == ids(built)[1:4]

    first = provider.requests[0]
    offered = {tool["function"]["name"]: tool["function"]["parameters"] for tool in first.get("tools", [])}
    if mode == "tools":
        assert {name: set(schema["properties"]) for name, schema in offered.items()} == {
            tool.name: set(tool.input_schema["properties"]) for tool in tool_schemas()
        }
    else:
        assert not offered
        assert all(f"## {table}\n" in first["messages"][0]["content"] for table in TABLES)
    assert not any(secret in json.dumps(first) for secret in ("expected_cents", "affected_voucher"))


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["tools", "context"])
def test_a_whole_close_and_a_clean_month_can_be_passed(tieout, provider, tmp_path, mode):
    cases = {tmp_path / "close": (3, None, "period_close"), tmp_path / "clean": (2, "none", "bank_reconciliation")}
    records = {folder: folder_at(folder, *case) for folder, case in cases.items()}
    tranche = tmp_path / "tranche"
    assemble(tranche, "2026-12", [*records.values()], {r.instance_id: folder for folder, r in records.items()})
    provider.script = solver(tranche)
    run = only_run(tieout("calibrate", tranche, *provider.options, *ONCE, "--mode", mode, "--json"))
    assert {level: found["pass_rate"] for level, found in run["by_level"].items()} == {"2": 1, "3": 1}
    assert run["by_kind"]["none"]["tasks"] == 1


def test_a_providers_error_is_no_failure_and_resuming_makes_only_what_is_missing(built, provider):
    right, unlucky = solver(built.candidate), ids(built)[1]
    provider.script = lambda request: Failure(500, "overloaded") if task_in(request) == unlucky else right(request)
    options = [*provider.options, "--mode", "context", "--limit", 3, "--attempts", 2]
    output = calibrate(built, *options, expect=1)
    run = only_run(output)
    assert (run["overall"]["pass_rate"], run["overall"]["tasks"], run["unscored"]) == (1, 2, {"provider_error": 2})
    assert "overloaded" in output.err

    provider.script, provider.requests = right, []
    assert only_run(calibrate(built, *options))["overall"]["attempts"] == 6
    assert [task_in(request) for request in provider.requests] == [unlucky] * 2


@pytest.mark.slow
def test_an_interrupted_run_keeps_what_it_scored(built, provider):
    def interrupt_the_third_request(process):
        def reply(request):
            if len(provider.requests) == 3:
                process.send_signal(signal.SIGINT)
                process.wait()
            return "No."

        provider.script = reply

    options = [*provider.options, *ONCE, "--mode", "context", "--connections", 1, "--limit", 4]
    stopped = script(built.candidate, *options, started=interrupt_the_third_request)
    assert (stopped.returncode, "Traceback" in stopped.stderr) == (130, False)
    assert "Attempts to make: 2. Already scored: 2." in script(built.candidate, *options).stderr


@pytest.mark.slow
@needs("chromium")
def test_on_screens_a_model_sees_screenshots_and_passes_only_by_doing_the_work(built, provider):
    tranche, first = Tranche(built.candidate), ids(built)[0]
    shown = record_script(Script(tranche.task_folder(first), tranche.records[first], 0), built.folder / "episode")
    idle = [("click", {"x": -1}), *[("screenshot", {})] * 3, ("finish", {})]
    calls = iter([*idle, *(step.action.call for step in shown.steps)])
    provider.script = lambda request: next(calls)
    options = ["--attempts", 2, "--connections", 1, "--limit", 1, "--mode", "screens"]
    run = only_run(calibrate(built, *provider.options, *options))
    assert (run["overall"]["pass_at_k"], run["overall"]["progress"], run["limited"]) == ({"1": 0.5, "2": 1}, 0.5, {})
    assert [json.dumps(request).count("data:image/png") for request in provider.requests[:6]] == [1, 2, 3, 4, 5, 1]


@pytest.mark.slow
def test_a_run_of_errors_stops_the_run_with_no_pass_rate(built, provider):
    provider.script = lambda request: Failure(403, "this key has expired")
    output = calibrate(built, *provider.options, "--connections", 1, expect=1)
    assert (len(provider.requests), only_run(output)["overall"], output.json["measured"]) == (10, None, 0)
    assert "this key has expired" in output.err


def test_a_task_that_does_not_fit_the_context_is_not_scored(built, provider):
    provider.script = lambda request: Failure(400, "too long", "context_length_exceeded")
    output = calibrate(built, *provider.options, *ONCE, "--limit", 1, "--mode", "context", expect=1)
    assert only_run(output)["unscored"] == {"too_long": 1}


def test_a_context_that_the_model_fills_is_its_own_failure(built, provider):
    full = Failure(400, "request (9000 tokens) exceeds the available context size (8192 tokens)")
    provider.script = lambda request: full if turn_of(request) else ("get_gl_entries", {})
    run = only_run(calibrate(built, *provider.options, *ONCE, "--limit", 1))
    assert (run["overall"]["pass_rate"], run["limited"]) == (0, {"context": 1})


@pytest.mark.parametrize(("limit", "name"), [(["--token-limit", "2,500"], "tokens"), (["--turn-limit", 3], "turns")])
def test_bad_calls_get_an_answer_and_a_limit_ends_the_attempt_as_a_failure(built, provider, limit, name):
    calls = [("no_such_tool", {}), ("query_ledger", '{"sql": '), ("get_gl_entries", {})]
    provider.script = lambda request: calls[turn_of(request)]
    run = only_run(calibrate(built, *provider.options, *ONCE, "--limit", 1, *limit))
    assert (run["overall"]["pass_rate"], run["limited"], len(provider.requests)) == (0, {name: 1}, 3)
    assert "no such tool" in provider.requests[1]["messages"][-1]["content"]


def test_the_cost_limit_holds_across_resuming(built, provider):
    options = [*provider.options, *ONCE, "--connections", 1, "--price", 1000, 1000]
    run = only_run(calibrate(built, *options, "--cost-limit", 3, expect=1))
    assert (run["cost"], run["overall"]["attempts"], run["unscored"]) == (3, 1, {"stopped": 1})
    assert "cost limit" in calibrate(built, *options, "--cost-limit", 3, expect=1).err
    assert len(provider.requests) == 3


def test_a_hosted_model_is_refused_until_this_content_is_signed_off(built, provider, monkeypatch):
    monkeypatch.setenv("TOGETHER_API_KEY", "none")
    hosted = ["--model", "together/model", "--base-url", provider.url, *ONCE, "--limit", 1, "--mode", "context"]
    assert "nobody has signed off" in calibrate(built, *hosted, expect=1).err
    assert "counts as hosted" in built("calibrate", built.candidate, *hosted, expect=1).err
    assert provider.requests == []
    built.review()
    calibrate(built, *hosted)
    built.edit('consent = "test data"', 'consent = ""')
    assert "no consent" in calibrate(built, *hosted, "--attempts", 2, expect=1).err
    assert len(provider.requests) == 1


def test_a_task_that_changes_during_a_run_is_not_sent(built, provider):
    def change(request):
        brief = built.candidate / "tasks" / ids(built)[1] / "task.md"
        brief.write_text(brief.read_text() + "Not reviewed.")
        return "No."

    provider.script = change
    output = calibrate(built, *provider.options, *ONCE, "--limit", 2, "--connections", 1, "--mode", "context", expect=1)
    assert (len(provider.requests), only_run(output)["unscored"]) == (1, {"harness_error": 1})


def test_a_proxy_in_the_environment_does_not_get_a_local_models_tasks(built, provider, monkeypatch):
    for variable, value in {"http_proxy": provider.url.removesuffix("/v1"), "no_proxy": "", "NO_PROXY": ""}.items():
        monkeypatch.setenv(variable, value)
    calibrate(built, *provider.options, *ONCE, "--limit", 1, "--mode", "context")
    assert provider.paths == ["/v1/chat/completions"]  # A proxy is sent the whole URL.


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "gpt"], "PROVIDER/MODEL"),
        (["--model", "hf//home/somebody/model"], "--name"),
        (["--model", "mockllm/model", "--cost-limit", 5], "needs a price"),
        (["--model", "mockllm/model", "--instance", "TASK_0"], "no task TASK_0"),
        (["--model", "mockllm/model", "--split", "eval"], "No task"),
        (["--model", "mockllm/model", "--attempts", 0], "whole number"),
        (["--model", "mockllm/model", "--out", "elsewhere"], "stay in the workspace"),
    ],
)
def test_bad_options(built, provider, options, cause):
    assert cause in calibrate(built, *options, expect=2).err


def test_a_prompt_that_ollama_cut_is_not_scored(built, provider):
    """The server says that it read 900 tokens of every prompt."""
    provider.script = lambda request: ("get_gl_entries", {})
    output = calibrate(built, *provider.options, "--model", "ollama/small", *ONCE, "--limit", 1, expect=1)
    assert (only_run(output)["unscored"], "OLLAMA_CONTEXT_LENGTH" in output.err) == ({"too_long": 1}, True)


def test_a_withdrawal_erases_the_attempts_at_tasks_that_no_candidate_holds_any_longer(built, provider):
    calibrate(built, *provider.options, *ONCE, "--limit", 1, "--mode", "context")
    assert any(built.home.glob("calibration/*/runs/*/trajectories/*.json"))
    shutil.rmtree(built.candidate)
    built("withdraw", "Zephrine Works", "--yes")
    assert not any(built.home.glob("calibration/*/runs/*"))
