import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.chats import export, fill_in, passed
from tests.provider import provider  # noqa: F401

TRAINERS = os.environ.get("TIEOUT_TEST_TRAINERS")
pytestmark = [pytest.mark.integration, pytest.mark.skipif(not TRAINERS, reason="see tests/integration/install.sh")]


def test_trls_sft_trainer_takes_a_step_on_the_export_and_sees_every_call_as_it_was_made(released, provider):  # noqa: F811
    passed(released, provider, ["first", "second"])
    export(released, expect=1)
    fill_in(released)
    export(released)
    chats, script = released.folder / "chats" / "train.jsonl", Path(__file__).with_name("train_on_chats.py")
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HOME": str(released.folder / "hub")}
    command = [f"{TRAINERS}/trl/bin/python", script, chats]
    done = subprocess.run(command, cwd=released.folder, env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]

    seen = json.loads(done.stdout.splitlines()[-1])
    assert seen["loss"] > 0
    for line, text in zip(chats.read_text().splitlines(), seen["texts"], strict=True):
        row = json.loads(line)
        made = [call["function"] for message in row["messages"] for call in message.get("tool_calls", [])]
        assert [json.loads(call) for call in re.findall(r'<tool_call>\n(\{"name": "\w.*)', text)] == made
        assert [json.loads(tool) for tool in re.findall(r'^\{"type": "function".*', text, re.MULTILINE)] == row["tools"]
