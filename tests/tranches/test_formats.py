import contextlib
import json
import os
import shutil
import sys

import polars as pl
import pytest

from harness.calibration.results.gate import Difficulty
from harness.schema.records import DifficultyGate
from harness.schema.results import Result
from harness.schema.tables import TABLES
from harness.screens.trajectories.trajectory import Action, Agent, Episode, Step, Trajectory
from harness.tranche import read_records
from tranches.assembly.episodes import PLACES
from tranches.assembly.writer import render, stamp_released
from tranches.exports import atif

os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")  # Or `datasets` reports each load.


@pytest.fixture
def tranche(built):
    """Five tasks to train on, and three to evaluate on."""
    records = read_records(built.candidate / "graders")
    moved = [record.model_copy(update={"split": "eval"}) for record in records[5:]]
    render(built.candidate, "2026-12", "pending", [*records[:5], *moved])
    return built.candidate


def index(tranche, side):
    return [json.loads(line) for line in (tranche / side / "instances.jsonl").read_text().splitlines()]


def test_datasets_loads_each_split_with_or_without_the_graders(tranche, tmp_path):
    from datasets import load_dataset

    full = load_dataset(str(tranche), "graders", split="full", cache_dir=tmp_path / "cache")
    assert full.to_list() == index(tranche, "graders")
    shutil.rmtree(tranche / "graders")
    loaded = load_dataset(str(tranche), cache_dir=tmp_path / "cache")
    public = index(tranche, "tasks")
    assert {split: rows.to_list() for split, rows in loaded.items()} == {"train": public[:5], "eval": public[5:]}


def test_a_split_with_no_task_has_no_file(tranche):
    render(tranche, "2026-12", "pending", read_records(tranche / "graders")[:5])
    assert [path.name for path in (tranche / "splits").iterdir()] == ["train.parquet"]
    assert "splits/eval.parquet" not in (tranche / "README.md").read_text()


def test_croissant_is_valid_and_loads_the_records_and_every_table(tranche):
    # Its logger takes standard error on import, and would later close pytest's capture.
    with contextlib.redirect_stderr(sys.__stderr__):
        import mlcroissant

    dataset = mlcroissant.Dataset(tranche / "croissant.json")
    assert not dataset.metadata.issues.errors
    loaded = [
        (row["instances/instance_id"].decode(), row["instances/source/period"].decode())
        for row in dataset.records("instances")
    ]
    assert loaded == [(record["instance_id"], record["source"]["period"]) for record in index(tranche, "tasks")]
    for name in TABLES:
        heights = {path.parts[-3]: pl.read_parquet(path).height for path in tranche.glob(f"tasks/*/*/{name}.parquet")}
        tasks = [row[f"{name}/task"].decode() for row in dataset.records(name)]
        assert {task: tasks.count(task) for task in heights} == heights


def record_episode(tranche, record, suffix=""):
    (folder := tranche / PLACES[record.split] / (record.instance_id + suffix)).mkdir(parents=True)
    seen = {"screenshot": None, "a11y_tree": None, "observation_delta": "", "failed": False, "progress": 0}
    header = {"agent": Agent(name="reference", scripted=True), "door": "tools", "seed": 0, "state_sha256": ""}
    episode = Episode(instance_id=record.instance_id, steps=1, verdict=Result(instance_id=None), **header)
    Trajectory(folder, episode, [Step(step=0, action=Action(type="close_period"), **seen)]).write()


def test_episodes_go_with_their_dropped_task_and_the_rest_load_and_export(tranche, tmp_path):
    from datasets import load_dataset

    easy, kept, *_, held_out = read_records(tranche / "graders")
    for record, suffix in [(easy, ""), (easy, "-1"), (kept, ""), (held_out, "")]:
        record_episode(tranche, record, suffix)
    difficulty = Difficulty(max_pass_rate=0.5, stamps={easy.instance_id: DifficultyGate(pass_rate=1)})
    stamp_released(tranche, "2026-12", difficulty)
    assert not list(tranche.rglob(f"{easy.instance_id}*"))
    assert "There are 2, of which 2 are **scripted**" in (tranche / "README.md").read_text()
    steps = load_dataset(str(tranche), "trajectories", split="train", cache_dir=tmp_path / "cache")
    assert list(steps["instance_id"]) == [kept.instance_id]
    atif.write(tranche, "2026-12", [held_out], tmp_path / "out")
    exported = [path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.json")]
    assert exported == [f"graders/trajectories/{held_out.instance_id}/trajectory.json"]
