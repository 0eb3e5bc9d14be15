"""A released tranche grades as it did: rules that were added since do not apply to it."""

import hashlib
import json
import shutil

from harness.close.machine import Close
from harness.grading.grader import grade_state
from harness.schema.state import CHECKLIST
from harness.schema.task import Task
from harness.tranche import read_records
from tests.stored.make import FOLDER

RELEASED_FIELDS = {"reconciliation", "diagnosis", "links_agree", "passed", "progress", "checks", "violations"}
AS_RELEASED = "3e876bc8f9f72f9e97b43f5a37b727ede25d0e2a3dbecfcc27d3549e4854a419"  # Taken with commit f54ade2.


def answers(right):
    """Each breaks one of the later rules, or is a near miss."""
    entries = right.adjustments
    uncited = [entry.model_copy(update={"evidence": []}) for entry in entries]
    nothing = [line.model_copy(update={"amount_cents": 0}) for entry in entries for line in entry.lines]
    cited_apart = [entry.model_copy(update={"lines": nothing}) for entry in entries]
    changes = [{}, {"adjustments": uncited + cited_apart}, {"adjustments": entries[1:]}, {"escalations": []}]
    return [right.model_copy(update=change) for change in changes]


def results(home):
    for tranche in sorted([*home.glob("released/*"), *home.glob("candidates/*")]):
        for record in read_records(tranche / "graders"):
            task = Task.read(tranche / "tasks" / record.instance_id)
            for answer in answers(record.oracle.reference_submission):
                for tick in ("done", "not_applicable"):
                    (close := Close(task)).submit(answer)
                    close.state.checklist = tuple((item, tick) for item in CHECKLIST)
                    yield grade_state(task, record, close.state).model_dump(include=RELEASED_FIELDS)


def test_the_first_fixture_grades_exactly_as_it_did(tmp_path):
    shutil.unpack_archive(FOLDER / "1.tar.xz", tmp_path)
    found = list(results(tmp_path / "home"))
    assert {result["passed"] for result in found} == {True, False}
    assert hashlib.sha256(json.dumps(found, sort_keys=True).encode()).hexdigest() == AS_RELEASED
