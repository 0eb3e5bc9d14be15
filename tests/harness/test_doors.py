"""The reference and the cheats, on certified tasks of every level and family."""

import pytest

from harness.environment import Environment
from harness.grading.grader import grade, grade_state
from harness.reference import play
from harness.schema.task import Task
from tests.harness.cheats import CHEATS
from tests.tasks import folder_at

CASES = [
    (1, "omission", "period_close"),
    (2, "transposition", "bank_reconciliation"),
    (2, "paid_twice", "duplicate_payment"),
    (2, "wrong_party", "journal_correction"),
    (2, "cutoff_late", "period_close"),
    (3, "unrecorded_bank_item", "bank_reconciliation"),
    (3, "discount_missed", "period_close"),
]


def opened(folder):
    environment = Environment(folder)
    environment.reset()
    return environment


@pytest.fixture(scope="module", params=CASES, ids=lambda case: "-".join(map(str, case)))
def case(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tranche") / "tasks" / "task"
    record = folder_at(folder, *request.param)
    (folder.parents[1] / "graders").mkdir()
    (folder.parents[1] / "graders" / "instances.jsonl").write_text(record.model_dump_json())
    return folder, Task.read(folder), record


def test_the_reference_gets_the_same_result_through_tools_as_in_a_file(case):
    folder, task, record = case
    environment, right = opened(folder), record.oracle.reference_submission
    assert [reply.error for _, reply in play(environment, right) if reply.error] == []
    result = grade_state(task, record, environment.state)
    assert (result.passed, result.kinds_named, result) == (True, True, grade(task, record, right))
    assert sorted(environment.state.late) == sorted(task.tables["arrivals"]["record"])


@pytest.mark.parametrize("cheat", CHEATS, ids=lambda cheat: cheat.__name__)
def test_a_cheat_passes_nothing(case, cheat):
    folder, task, record = case
    environment = opened(folder)
    cheat(environment, task, record.oracle.reference_submission)
    result = grade_state(task, record, environment.state)
    assert (result.passed, result.error) == (False, None)
    assert CHEATS[cheat] in {
        *(violation.kind for violation in result.violations),
        *(name for name, status in result.statuses.items() if status == "failed"),
    }


@pytest.mark.parametrize("level", [2, 3])
def test_a_clean_month_passes_only_when_it_is_declared_clean(tmp_path, level):
    record = folder_at(tmp_path / "task", level, "none")
    environment, task = opened(tmp_path / "task"), Task.read(tmp_path / "task")
    environment.step("get_gl_entries")
    assert grade_state(task, record, environment.state).progress == 0
    play(environment, record.oracle.reference_submission)
    assert grade_state(task, record, environment.state).passed


def test_the_policy_states_the_controls(case):
    folder, task, _ = case
    environment = Environment(folder)
    policy = environment.reset().policy
    assert f"{task.terms.approval_threshold_cents} cents" in policy and f"{environment.max_steps:,} calls" in policy
    assert "come in late" in policy or task.tables["arrivals"].is_empty()
