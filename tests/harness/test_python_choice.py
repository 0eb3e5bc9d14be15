"""Which Python `make` and the harness take. The interpreters are this one, giving another version."""

import shutil
import subprocess
import sys

import pytest

from tests.ledgers import ROOT, needs

# It answers the question about its version, and says so when it is asked to make an environment.
PRETENDER = """#!/bin/sh
[ "$1" = -c ] && exec {python} -S -c "import sys; sys.version_info = (3, {minor}, 0); $2"
[ "$1" = -m ] && echo "chose 3.{minor}" >&2 && exit 1
exit 0
"""


@needs("make")
@pytest.mark.parametrize("command", [["make", "-f", ROOT / "Makefile"], ["bash", ROOT / "harness/start.sh", "x", "--"]])
@pytest.mark.parametrize(
    ("minors", "said"), [({"python3": 15, "python3.13": 13}, "chose 3.13"), ({"python3": 15}, "Python 3.11 to 3.14")]
)
def test_a_python_that_is_too_new_is_passed_over_or_named(tmp_path, command, minors, said):
    for name in ("make", "bash", "cat", "cksum", "cut", "dirname", "mkdir", "mktemp", "rm"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name, minor in minors.items():
        (tmp_path / name).write_text(PRETENDER.format(python=sys.executable, minor=minor))
        (tmp_path / name).chmod(0o755)
    for name in ("pyproject.toml", "requirements.lock"):
        (tmp_path / name).touch()
    environment = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode and said in done.stderr and "chose 3.15" not in done.stderr, done.stderr
