import json
import os
import shutil

import polars as pl
import pytest

from harness.tables import TABLES
from harness.tranche import read_records
from tranches.writer import render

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
