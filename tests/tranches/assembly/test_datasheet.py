"""A lab has only its bundles and their datasheet, so the datasheet's own code is run on them."""

import re
import shutil
import subprocess
import sys

import pytest

from harness.calibration.content import Content
from harness.schema.results import HarnessError
from harness.tranche import Tranche, read_records
from tranches.assembly.writer import render, stamp_released
from tranches.delivery.bundles import write_bundle
from tranches.delivery.signing import public_key, sign_manifest

SEED = bytes(32)


@pytest.fixture
def lab(built, tmp_path):
    """It trains: five of the eight tasks are its own, and it holds no other answer."""
    records = read_records(built.candidate / "graders")
    held_out = [record.model_copy(update={"split": "eval"}) for record in records[:3]]
    render(built.candidate, "2026-12", "pending", [*held_out, *records[3:]])
    stamp_released(built.candidate, "2026-12")
    sign_manifest(built.candidate, SEED)
    for bundle in ("train", "eval", "train-graders"):
        write_bundle(built.candidate, bundle, tmp_path / "bundle.tar.gz")
        shutil.unpack_archive(tmp_path / "bundle.tar.gz", tmp_path / "lab")
    (tmp_path / "lab" / "supplier.pub").write_text(public_key(SEED) + "\n")
    return tmp_path / "lab" / "2026-12"


def run_section(lab, heading):
    code = re.search(rf"# {heading}\n.*?```python\n(.*?)```", (lab / "README.md").read_text(), re.DOTALL)[1]
    environment = {"HOME": str(lab.parent), "HF_HUB_OFFLINE": "1"}
    return subprocess.run([sys.executable, "-B", "-c", code], cwd=lab, env=environment, capture_output=True, text=True)


def test_the_recipe_verifies_and_stops_at_a_changed_file_an_added_one_and_another_key(lab):
    def last_line():
        done = run_section(lab, "Unpack and verify")
        return (done.stdout + done.stderr).splitlines()[-1]

    here, signed = map(int, re.fullmatch(r"(\d+) of (\d+) signed files are here, and unchanged", last_line()).groups())
    assert signed - here == 2  # The two indexes with every answer.
    (lab / "harness/extra.py").touch()
    assert last_line() == "AssertionError: harness/extra.py"
    (lab / "harness/extra.py").rename(lab / "harness/run.sh")
    assert last_line() == "AssertionError: harness/run.sh"
    (lab.parent / "supplier.pub").write_text(public_key(bytes(range(32))))
    assert last_line().endswith("InvalidSignature")


def test_a_lab_trains_and_calibrates_without_the_eval_answers(lab, tieout, tmp_path):
    done = run_section(lab, "Train")
    assert "reward: 0.0" in done.stdout, done.stderr
    tranche = Tranche(lab)
    assert [record.split for record in tranche.records.values()] == ["train"] * 5
    assert Content(lab).released
    held_out = min(path.name for path in lab.glob("tasks/TASK_*"))
    with pytest.raises(HarnessError, match=r"train\.jsonl does not hold this task's answer"):
        tranche.gradable_task(held_out)

    shutil.rmtree(tranche.task_folder(min(tranche.records)))
    made = tieout("record", lab, "--tools", "--episodes", 1, "--to", tmp_path / "out", "--json").json["episodes"]
    assert [each["passed"] for each in made] == [True]


@pytest.mark.slow
def test_the_tasks_load_in_each_way_that_it_shows(lab):
    done = run_section(lab, "Load the tasks")
    assert re.findall(r"num_rows: (\d+)", done.stdout) == ["5", "3"], done.stderr
    assert "'journal/voucher_id': b'V00001'" in done.stdout
