import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from harness.tranche import Tranche
from pipeline.registers.deliveries import deliveries
from pipeline.workspace.home import Workspace
from tests.conftest import Tieout
from tests.ledgers import needs
from tranches.assembly.writer import stamp_released
from tranches.delivery.signing import sign_manifest
from tranches.exports import FORMATS


def export(tieout, *options, folder=None, expect=0):
    folder = folder or tieout.home / "released" / "2026-12"
    output = tieout("export", folder, "--format", "harbor", "--to", tieout.folder / "out", *options, expect=expect)
    assert [path.name for path in tieout.folder.glob("*out*")] == ([] if expect else ["out"])
    return output


def test_each_task_has_a_separate_verifier_no_network_and_no_answer_in_its_image(released):
    assert export(released, "--json").json["instances"] == 8
    tranche = Tranche(released.home / "released" / "2026-12")
    for instance_id in tranche.records:
        task = released.folder / "out" / instance_id
        config = tomllib.loads((task / "task.toml").read_text())
        assert config["verifier"]["environment_mode"] == "separate"
        assert (
            config["environment"]["network_mode"] == config["verifier"]["environment"]["network_mode"] == "no-network"
        )
        shown = {path.relative_to(task / "environment" / "task") for path in task.glob("environment/task/**/*")}
        own = tranche.task_folder(instance_id)
        assert shown == {path.relative_to(own) for path in own.rglob("*")}
        assert {path.name for path in task.glob("environment/*")} == {"Dockerfile", "harness", "task"}
        assert config["environment"]["mcp_servers"][0]["args"] == ["mcp"]
        assert (task / "instruction.md").read_text().endswith((own / "task.md").read_text())

    def reward(answer):
        command = [sys.executable, "-E", "-B", "-m", "harness.verifier", ".", answer, "--instance", instance_id]
        (file := released.folder / "reward.json").unlink(missing_ok=True)
        subprocess.run([*command, "--reward", file], cwd=task / "tests", capture_output=True, timeout=120)
        return json.loads(file.read_text())["reward"] if file.exists() else None

    assert (reward(task / "solution" / "submission.json"), reward("missing.json")) == (1, 0)
    shutil.rmtree(task / "tests" / "tasks")
    assert reward(task / "solution" / "submission.json") is None


def test_with_one_image_no_task_needs_a_build_and_the_image_holds_no_task(released):
    export(released, "--one-image")
    out = released.folder / "out"
    assert [path.relative_to(out).as_posix() for path in out.rglob("Dockerfile")] == ["image/Dockerfile"]
    assert sorted(path.name for path in out.glob("image/*")) == ["Dockerfile", "harness"]
    for task in out.glob("TASK_*"):
        config = tomllib.loads((task / "task.toml").read_text())
        assert config["environment"]["docker_image"] == "tieout-tasks:2026-12"
        assert sorted(path.name for path in task.glob("environment/*")) == ["ledger", "task.md"]


def test_unreleased_content_is_not_exported_however_it_is_labelled(built):
    assert "not released" in export(built, folder=built.candidate, expect=1).err
    stamp_released(built.candidate, "2026-12")
    assert "not signed" in export(built, folder=built.candidate, expect=1).err
    sign_manifest(built.candidate, bytes(32))
    assert "did not release it" in export(built, folder=built.candidate, expect=1).err


def test_a_changed_tranche_and_one_without_consent_are_not_exported(released):
    copy = shutil.copytree(released.home / "released" / "2026-12", released.folder / "copy")
    (copy / "tasks" / "note.md").write_text("rent")
    assert "does not verify" in export(released, folder=copy, expect=1).err
    released.edit('consent = "test data"', 'consent = ""')
    assert "consent" in export(released, expect=1).err


def test_the_exported_bytes_are_scanned(released, monkeypatch):
    def write(tranche, label, records, out):
        (out / "README.md").write_text("Quillon Paper")

    monkeypatch.setitem(FORMATS, "harbor", write)
    assert "nothing is exported" in export(released, expect=1).err


def test_a_lab_exports_with_no_workspace(released, tmp_path):
    (tmp_path / "lab").mkdir()
    export(Tieout(tmp_path / "lab"), "--split", "train", folder=released.home / "released" / "2026-12")


def test_an_export_for_a_customer_is_logged_and_held_to_its_bundles(released):
    customers = '[customers.some]\nto = "a"\nbundles = ["train"]\n[customers.all]\nto = "b"\n'
    (released.home / "settings.toml").write_text(customers)
    assert "does not get train-graders" in export(released, "--for", "some", expect=1).err
    export(released, "--for", "all")
    assert [(each.customer, each.bundles) for each in deliveries(Workspace(released.home))] == [
        ("all", ["train", "train-graders"])
    ]


def test_a_folder_in_use_is_left_alone(released):
    folder = released.home / "released" / "2026-12"
    assert "not empty" in released("export", folder, "--to", released.home, expect=2).err
    assert "outside the tranche" in released("export", folder, "--to", folder / "out", expect=2).err
    assert "no eval task" in export(released, "--split", "eval", expect=2).err
    assert "no recorded episode" in export(released, "--format", "atif", expect=2).err


@pytest.mark.slow
@needs("chromium")
@needs("tesseract")
def test_recorded_episodes_pass_the_scans_as_atif(built):
    built.build(2, "--trajectories", 1)
    built.review()
    built("release", "2026-12")
    export(built, "--format", "atif")
    (exported,) = built.folder.glob("out/trajectories/*/trajectory.json")
    assert json.loads(exported.read_text())["extra"]["verdict"]["passed"]
