"""A scripted model for full closes. It hands in the reference answer, changed as a test says."""

import json
from collections import Counter

from harness.schema.submission import Submission
from harness.tranche import Tranche
from tests.harness.closes import reference_calls
from tests.provider import task_in, turn_of


def closer(folder, answer_to):
    """`answer_to` takes the record and the number of earlier attempts at it, and gives the answer as JSON would.

    It makes all its calls in one turn, so run it with one connection or without caring which attempt is which.
    """
    begun = Counter()

    def script(request):
        if turn_of(request):
            return "Done."
        tranche, task = Tranche(folder), task_in(request)
        answer, begun[task] = answer_to(tranche.records[task], begun[task]), begun[task] + 1
        if any(tool["function"]["name"] == "bash" for tool in request["tools"]):
            return "bash", {"command": f"cat > submission.json <<'END'\n{json.dumps(answer)}\nEND"}
        calls = reference_calls(tranche.task_folder(task), Submission.model_validate(answer))
        return [(call.tool, call.arguments) for call in calls]

    return script


def reference(record):
    return record.oracle.reference_submission.model_dump(mode="json")


def with_first_entry(record, change):
    """The reference, with each amount of its first entry changed."""
    answer = reference(record)
    for line in answer["adjustments"][0]["lines"]:
        line["amount_cents"] = change(line["amount_cents"])
    return answer
