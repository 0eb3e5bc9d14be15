"""A lab has a tranche and a trainer. Each test runs the datasheet's own example, in that trainer's own environment."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.tranche import Tranche
from tests.harness import full_close
from tests.harness.closes import reference_calls
from tests.harness.serving import TOKEN, serving
from tests.provider import provider, task_in, turn_of  # noqa: F401
from tranches.exports import harbor
from tranches.manifest import file_hashes

TRAINERS = os.environ.get("TIEOUT_TEST_TRAINERS")
QUIET = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
QUIET |= {"HF_HUB_DISABLE_TELEMETRY": "1", "GRADIO_ANALYTICS_ENABLED": "False", "DO_NOT_TRACK": "1"}
pytestmark = [pytest.mark.integration, pytest.mark.skipif(not TRAINERS, reason="see tests/integration/install.sh")]


class Lab:
    def __init__(self, tranche, work, solves):
        self.tranche, self.work, self.reward = tranche, work, float(solves)
        self.datasheet = (tranche / "README.md").read_text()
        self.calls = {
            name: self._reference(record) if solves else [] for name, record in Tranche(tranche).records.items()
        }
        work.mkdir()
        (work / "script.json").write_text(json.dumps(self.calls))
        shutil.copy(Path(__file__).with_name("scripted_models.py"), work)

    def _reference(self, record):
        folder = self.tranche / "tasks" / record.instance_id
        calls = [(call.tool, call.arguments) for call in reference_calls(folder, record.oracle.reference_submission)]
        look = [("view_page", {"path": full_close.INVOICE})] if record.level == 4 else []
        return [("query_ledger", {"sql": "SELECT count(*), now() FROM journal"}), *look, *calls]

    def example(self, heading, **replacements):
        code = re.search(rf"# {heading}\n.*?```\w+\n(.*?)```", self.datasheet, re.DOTALL)[1]
        for old, new in replacements.items():
            assert old in code
            code = code.replace(old, new)
        return code

    def shell(self, trainer, command):
        """The datasheet's set-up, less the installation, and then the command."""
        export = self.example("Use a trainer").splitlines()[1]
        script = f'PATH="{TRAINERS}/{trainer}/bin:$PATH"\ncd {self.tranche}\n{export}\ncd {self.work}\nexec {command}'
        return ["bash", "-ec", script, "bash"]

    def run(self, trainer, command):
        environment = {**os.environ, **QUIET, "TIEOUT_SERVE_TOKEN": TOKEN, "MODEL_KEY": "none"}
        done = subprocess.run(
            self.shell(trainer, command), env=environment, capture_output=True, text=True, timeout=900
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-5000:]
        return done.stdout

    def python(self, trainer, code):
        (self.work / "example.py").write_text(f"import scripted_models\n{code}")
        return float(re.search(r"reward: (.*)", self.run(trainer, "python example.py"))[1])


@pytest.fixture(params=["reference", "reference of a full close", "nothing"])
def lab(request, tmp_path):
    if "full close" in request.param:
        tranche = full_close.write_tranche(tmp_path)
        (tranche / "tasks" / full_close.INSTANCE / "task.md").write_text(f"Close March: {full_close.INSTANCE}")
    else:
        tranche = request.getfixturevalue("released").home / "released" / "2026-12"
    before = file_hashes(tranche)
    yield Lab(tranche, tmp_path / "work", request.param != "nothing")
    assert file_hashes(tranche) == before


def test_verifiers(lab, provider):  # noqa: F811
    provider.script = lambda request: [*lab.calls[task_in(request)], "I do not know."][turn_of(request)]
    lab.run("verifiers", lab.example("verifiers", **{"http://127.0.0.1:8080/v1": provider.url}))
    (file,) = lab.work.glob("outputs/*/traces.jsonl")
    traces = [trace for line in file.read_text().splitlines() for trace in json.loads(line)["traces"]]
    assert [trace["rewards"]["close_score"]["score"] for trace in traces] == [lab.reward] * min(len(lab.calls), 2)
    offered = {tool["function"]["name"] for tool in provider.requests[0]["tools"]}
    assert "request_approval" in offered and "bash" not in offered
    assert ("data:image/png;base64," in json.dumps(provider.requests[-1])) == ("view_page" in offered)


def test_trl(lab):
    small = (
        "max_steps=1, num_generations=2, per_device_train_batch_size=2, use_cpu=True, bf16=False, report_to='none', "
    )
    code = lab.example("TRL", MODEL="scripted_models.trl()", max_completion=f"{small}logging_steps=1, max_completion")
    assert lab.python("trl", f"{code}print('reward:', trainer.state.log_history[0]['reward'])") == lab.reward
    assert "Debit positive, credit negative" in (lab.work / "conversation.txt").read_text()  # Of a nested argument.


def test_openenv(lab):
    with serving(*lab.shell("openenv", 'python -m harness.adapters.openenv "$@"'), **QUIET) as url:
        code = lab.example("OpenEnv", my_model="scripted_models.openenv", **{"http://127.0.0.1:8000": url})
        assert lab.python("openenv", code) == lab.reward
        with pytest.raises(AssertionError, match="401"):
            lab.python("openenv", code.replace(", headers=bearer", ""))


def test_skyrl(lab):
    assert lab.python("skyrl", lab.example("SkyRL-Gym", my_model="scripted_models.skyrl")) == lab.reward


def test_verifiers_loads_a_harbor_export_that_names_its_image(tmp_path):
    (out := tmp_path / "out").mkdir()
    harbor.write(full_close.write_tranche(tmp_path), "2026-12", [full_close.RECORD], out, one_image=True)
    code = """import pathlib, sys
from verifiers.v1.tasksets.harbor.taskset import HarborConfig, parse_task
print(parse_task(pathlib.Path(sys.argv[1]), 0, HarborConfig()).model_dump_json())"""
    command = [f"{TRAINERS}/verifiers/bin/python", "-c", code, out / full_close.INSTANCE]
    task = json.loads(subprocess.run(command, env={**os.environ, **QUIET}, stdout=subprocess.PIPE, check=True).stdout)
    assert (task["image"], task["upload_environment"], task["verifier_image"]) == ("tieout-tasks:2026-12", True, None)
    assert task["verifier"] is not None and [server["name"] for server in task["mcp_servers"]] == ["tieout"]
