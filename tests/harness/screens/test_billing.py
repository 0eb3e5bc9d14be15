import pytest

from faults.injector.folder import TaskWriter
from faults.injector.linked_kinds import LINKED_KINDS, SETTLEMENT
from harness.screens.scripting.scripted import Script, record_script
from tests.linked import linked_folder
from tests.linked_shapes import shaped_case

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", LINKED_KINDS)
def test_the_reference_of_a_linked_task_passes_on_screen(kind, browser, tmp_path):
    _, record = linked_folder(tmp_path / "task", kind)
    run = record_script(Script(tmp_path / "task", record, seed=1), tmp_path / "episode", browser)
    assert run.episode.verdict.passed
    changes_a_claim = kind not in (SETTLEMENT, "claim_misposted")
    assert ("Save claim" in {step.action.target_name for step in run.steps}) == changes_a_claim


@pytest.mark.parametrize("shape", ["sales on credit, with no parties", "no bank"])
def test_a_settlement_on_added_accounts_and_under_no_party_passes_on_screen(shape, browser, tmp_path):
    task, record, scene = shaped_case(shape)
    TaskWriter().write(task, scene, tmp_path / "task")
    run = record_script(Script(tmp_path / "task", record, seed=1), tmp_path / "episode", browser)
    assert run.episode.verdict.passed
