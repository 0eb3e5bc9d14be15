import pytest

from faults.linked.kinds import LINKED_KINDS, SETTLEMENT
from harness.screens.scripted import Script, record_script
from tests.linked import linked_folder

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", LINKED_KINDS)
def test_the_reference_of_a_linked_task_passes_on_screen(kind, browser, tmp_path):
    _, record = linked_folder(tmp_path / "task", kind)
    run = record_script(Script(tmp_path / "task", record, seed=1), tmp_path / "episode", browser)
    assert run.episode.verdict.passed
    assert ("Save claim" in {step.action.target_name for step in run.steps}) == (
        kind not in (SETTLEMENT, "claim_misposted")
    )
