import contextlib
import json
import sys

import pytest

from faults.injector.linked_kinds import SETTLEMENT
from harness.schema.tables import ALL_TABLES, LINKED_TABLES, TABLES
from tests.linked import linked_folder
from tranches.assembly.writer import assemble


def assembled(folder, *kinds):
    cases = {kind: linked_folder(folder / kind, kind) for kind in kinds}
    tasks = {record.instance_id: folder / kind for kind, (_, record) in cases.items()}
    assemble(folder / "tranche", "2026-01", [record for _, record in cases.values()], tasks)
    return folder / "tranche" / "croissant.json", cases


def record_sets(path):
    return [each["@id"] for each in json.loads(path.read_text())["recordSet"]]


def test_the_linked_tables_are_described_only_where_a_task_has_them(tmp_path):
    assert record_sets(assembled(tmp_path / "without", SETTLEMENT)[0]) == ["instances", *TABLES]
    assert record_sets(assembled(tmp_path / "with", SETTLEMENT, "wrong_units")[0]) == ["instances", *ALL_TABLES]


@pytest.mark.slow
def test_croissant_loads_every_row_of_the_linked_tables(tmp_path):
    with contextlib.redirect_stderr(sys.__stderr__):  # Its logger takes standard error on import.
        import mlcroissant

    path, cases = assembled(tmp_path, SETTLEMENT, "wrong_units")
    (task, record), dataset = cases["wrong_units"], mlcroissant.Dataset(path)
    for name in LINKED_TABLES:
        tasks = [row[f"{name}/task"].decode() for row in dataset.records(name)]
        assert tasks == [record.instance_id] * task.tables[name].height
