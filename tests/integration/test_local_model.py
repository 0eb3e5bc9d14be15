"""A real model, through the delivered script and the packages that it installs. This proves plumbing, nothing more."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

import pytest

from tests.ledgers import needs
from tranches.manifest import mismatches

MODEL = os.environ.get("TIEOUT_TEST_MODEL")
pytestmark = [
    pytest.mark.integration,
    needs("llama-server"),
    pytest.mark.skipif(not MODEL, reason="see tests/integration/install.sh"),
]


@contextmanager
def llama(context):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", MODEL, "--host", "127.0.0.1", "--port", str(port), "--offline", "--jinja"]
    command += ["--ctx-size", str(context), "--override-kv", f"llama.context_length=int:{context}"]
    command += ["--parallel", "1", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(120):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def calibrate(built, url, mode):
    command = ["bash", "harness/calibrate.sh", "--model", "openai-api/local/SmolLM2-135M-Instruct", "--base-url", url]
    command += ["--limit", "1", "--attempts", "2", "--reply-limit", "32", "--turn-limit", "2", "--connections", "1"]
    command += ["--mode", mode, "--out", built.folder / mode, "--json"]
    done = subprocess.run(command, cwd=built.candidate, capture_output=True, text=True, timeout=1800)
    assert done.returncode < 2, done.stderr
    (run,) = json.loads(done.stdout)["runs"]
    return run


def test_a_small_model_is_measured_on_a_candidate_once_its_context_is_large_enough(built):
    with llama(512) as url:
        assert calibrate(built, url, "context")["unscored"] == {"too_long": 2}
    with llama(16384) as url:
        for mode in ("context", "tools"):
            run = calibrate(built, url, mode)
            assert (run["overall"]["attempts"], run["overall"]["pass_rate"], run["cost"]) == (2, 0, None)
            assert run["tokens"]["input"] > 0 < run["tokens"]["output"]
    assert mismatches(built.candidate) == []
