import logging
import os
import pty
import re
import sys

import pytest

from pipeline.cli.running import _ToStandardError
from pipeline.workspace.home import progress
from pipeline.workspace.meter import meter


@pytest.fixture(autouse=True)
def _as_the_command_logs(monkeypatch):
    monkeypatch.setattr(progress, "handlers", [_ToStandardError()])
    progress.setLevel(logging.INFO)


def test_a_log_gets_at_most_twenty_plain_lines(capsys):
    with meter("files scanned", 1000) as reach:
        for done in range(1, 1001):
            reach(done)
    assert capsys.readouterr().err.splitlines() == [f"  {done} of 1000 files scanned" for done in range(50, 1001, 50)]


def test_a_terminal_gets_a_bar_with_the_time_left_and_other_lines_above_it(monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        with meter("tasks certified", 2000) as reach:
            reach(1000)
            progress.info("a line of the log")
            reach(2000)
    shown = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", os.read(screen, 2**16).decode())
    os.close(screen)
    assert "\ra line of the log\r\n" in shown
    assert "2,000 of 2,000 tasks certified, 0:00:00 left" in shown
