"""A real model, through the delivered script and the packages that it installs. This proves plumbing, nothing more."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress

import pytest

from tests.ledgers import needs
from tranches.manifest import mismatches

MODEL = os.environ.get("TIEOUT_TEST_MODEL")
pytestmark = [
    pytest.mark.integration,
    needs("llama-server"),
    pytest.mark.skipif(not MODEL, reason="see tests/integration/install.sh"),
]


@pytest.fixture
def llama():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", MODEL, "--host", "127.0.0.1", "--port", str(port), "--offline", "--jinja"]
    command += ["--ctx-size", "8192", "--parallel", "1", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(120):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def test_a_small_model_is_measured_on_a_candidate(built, llama):
    command = ["bash", "harness/calibrate.sh", "--model", "openai-api/local/SmolLM2-135M-Instruct", "--base-url", llama]
    command += ["--limit", "1", "--attempts", "2", "--reply-limit", "32", "--turn-limit", "2", "--connections", "1"]
    for mode in ("context", "tools"):
        options = ["--mode", mode, "--out", built.folder / mode, "--json"]
        done = subprocess.run([*command, *options], cwd=built.candidate, capture_output=True, text=True, timeout=1800)
        assert done.returncode == 0, done.stderr
        (run,) = json.loads(done.stdout)["runs"]
        assert (run["overall"]["attempts"], run["overall"]["pass_rate"], run["cost"]) == (2, 0, None)
        assert run["tokens"]["input"] > 1000
        assert run["tokens"]["output"] > 0
    assert mismatches(built.candidate) == []
