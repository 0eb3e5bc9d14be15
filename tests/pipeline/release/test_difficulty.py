import json
import shutil

import pytest

from harness.tranche import Tranche
from tests.provider import MODEL, provider, solver  # noqa: F401
from tranches.manifest import file_hashes

# ruff: noqa: F811 - `provider` is a fixture


def measure(built, provider, solved, *options, expect=0):
    """One attempt at each of the first four tasks, of which the first `solved` pass."""
    ids = sorted(Tranche(built.candidate).records)
    provider.script = solver(built.candidate, lambda task: task in ids[:solved])
    usual = ["--mode", "context", "--attempts", 1, "--limit", 4]
    built("calibrate", "2026-12", *provider.options, *usual, *options, expect=expect)
    return ids


def settle(built, text):
    (built.home / "settings.toml").write_text(f"[calibration]\n{text}\n")


def test_release_drops_the_easy_tasks_and_stamps_the_rest(built, provider):
    settle(built, f'frontier = ["{MODEL}"]')
    ids = measure(built, provider, 2)
    measure(built, provider, 0, "--model", "openai-api/local/other-1b", "--limit", 3)
    built.review()
    assert built("release", "2026-12", "--json").json["instances"] == 6

    released = built.home / "released" / "2026-12"
    gates = {instance_id: record.difficulty_gate for instance_id, record in Tranche(released).records.items()}
    assert sorted(gates) == sorted(path.name for path in released.glob("tasks/TASK_*")) == ids[2:]
    assert not any(dropped in path for dropped in ids[:2] for path in file_hashes(released))
    assert [(gate.frontier_models_tested, gate.pass_rate, len(gate.models)) for gate in gates.values()] == [
        *[(1, 0, 2), (1, 0, 1)],
        *[(0, None, 0)] * 4,
    ]
    sheet = (released / "README.md").read_text()
    assert f"| {MODEL} | context | yes | 4 | 4 | 50% | 15% to 85% |" in sheet
    assert all(claim in sheet for claim in ["dropped 2 of them", "**Not measured:** 4 of"])
    built("verify", released)
    built("scan", released)

    # A lost release is restored as it was, whatever was measured or set since.
    before = file_hashes(released)
    settle(built, "max_pass_rate = 1")
    built("calibrate", "2026-12", "--model", "mockllm/model", "--limit", 1, "--attempts", 1)
    shutil.rmtree(released)
    built("release", "2026-12")
    assert file_hashes(released) == before


@pytest.mark.slow
def test_results_count_only_for_the_content_that_was_measured(built, provider):
    measure(built, provider, 4)
    built.build(7)
    built.review()
    assert built("release", "2026-12", "--json").json["instances"] == 7
    assert "**Difficulty is not measured.**" in (built.home / "released" / "2026-12" / "README.md").read_text()


@pytest.mark.slow
def test_a_gate_that_would_drop_everything_refuses(built, provider):
    measure(built, provider, 8, "--limit", 8)
    built.review()
    assert "drops every task" in built("release", "2026-12", expect=1).err
    settle(built, "max_pass_rate = 1")
    built("release", "2026-12")
    assert "**No frontier model was measured.**" in (built.home / "released" / "2026-12" / "README.md").read_text()


def test_a_model_that_is_named_after_a_party_is_refused_then_and_at_release(built, provider):
    tuned = ["--model", "openai-api/local/ft:quillon-paper-2"]
    measure(built, provider, 0, *tuned, expect=1)
    assert provider.requests == []
    measure(built, provider, 0, *tuned, "--name", "lab/tuned-2", "--limit", 1)
    (header,) = built.home.glob("calibration/2026-12/runs/*/run.json")
    run = json.loads(header.read_text())
    run["setup"]["name"] = "lab/QuillonPaper"
    header.write_text(json.dumps(run))
    built.review()
    refusal = built("release", "2026-12", expect=1).err
    assert "a name from an operator's books" in refusal
    assert "quillon" not in refusal.lower()
