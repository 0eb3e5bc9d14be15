import shutil
import subprocess
from pathlib import Path

import pytest

from harness.screens.scripting.scripted import Script, record_script
from harness.screens.trajectories.atif import export_episode
from tests.harness.closes import RECORD, write_tranche
from tests.ledgers import needs


def validate(path):
    python = Path(shutil.which("harbor")).resolve().with_name("python")
    return subprocess.run([python, "-m", "harbor.utils.trajectory_validator", path], capture_output=True, text=True)


@pytest.mark.integration
@needs("harbor")
@needs("chromium")
@pytest.mark.parametrize("door", ["screens", "tools"])
def test_harbors_validator_accepts_an_export_and_refuses_a_damaged_one(door, tmp_path, monkeypatch):
    monkeypatch.setenv("HARBOR_TELEMETRY", "0")
    tranche = write_tranche(tmp_path / "tranche")
    record_script(Script(tranche / "tasks" / RECORD.instance_id, RECORD, 0, door), tmp_path / "episode")
    export_episode(tranche, tmp_path / "episode", tmp_path / "atif")
    exported = tmp_path / "atif" / "trajectory.json"
    accepted = validate(exported)
    assert accepted.returncode == 0, accepted.stdout + accepted.stderr
    exported.write_text(exported.read_text().replace('"step_id": 2', '"step_id": 9'))
    assert validate(exported).returncode == 1
