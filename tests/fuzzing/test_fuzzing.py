import subprocess
import sys

import pytest

from tests.ledgers import ROOT


@pytest.mark.parametrize(
    "files", [pytest.param(1000, marks=pytest.mark.slow), pytest.param(100_000, marks=pytest.mark.integration)]
)
def test_a_damaged_file_gives_a_clear_error_or_the_right_amounts(files):
    command = [sys.executable, "-m", "tests.fuzzing", "1", str(files)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert all(outcome in done.stdout for outcome in ("read", "refused", "reported", "scanned", "unreadable"))
