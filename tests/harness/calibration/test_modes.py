import json

import pytest

from harness.calibration.attempts.modes import answer_in

ANSWER = json.dumps({"instance_id": "TASK_1", "findings": [{"record": "V00001"}], "memo": "a } and a {"}, indent=1)


@pytest.mark.parametrize(
    "reply",
    [
        ANSWER,
        f"```json\n{ANSWER}\n```\nDone.",
        f'A draft: {{"instance_id": "TASK_1"}}. Rather:\r\n```\r\n{ANSWER}\r\n```',
        f'{{"broken": [ {ANSWER} and {{"note": 1}}',
    ],
)
def test_the_last_answer_is_taken_from_a_reply(reply):
    assert answer_in(reply).decode() == ANSWER
