import json
import subprocess
import sys

import pytest

from tests.ledgers import ROOT, needs
from tests.pipeline.operating import books


def survive(mishap, folder, *arguments, wrapper=()):
    command = [*wrapper, sys.executable, "-m", "tests.pipeline.mishaps", mishap, folder, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, input=books(1, 2, 3), capture_output=True, text=True, timeout=1500)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("kills", "stages"),
    [pytest.param(15, 4, marks=pytest.mark.slow), pytest.param(50, 6, marks=pytest.mark.integration)],
)
def test_a_build_killed_at_random_leaves_nothing_half_written_and_resumes_to_the_same_bytes(tmp_path, kills, stages):
    kills_by_stage = survive("kills", tmp_path, kills)
    assert sum(kills_by_stage.values()) >= kills
    assert len(kills_by_stage) >= stages, kills_by_stage


@pytest.mark.slow
@needs("bwrap")
def test_a_full_disk_stops_a_build_cleanly_and_it_resumes_to_the_same_bytes(tmp_path):
    small_disk = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--size", str(48 * 2**20), "--tmpfs", tmp_path]
    stops = survive("full_disk", tmp_path, wrapper=small_disk)
    assert stops["new"] >= 3 and stops["old"] >= 2


@pytest.mark.slow
def test_builds_that_start_at_once_take_turns(tmp_path):
    assert survive("at_once", tmp_path)["waited"] >= 1
