"""A server of a tranche, started as a user would start it."""

import contextlib
import os
import re
import subprocess
import sys

TOKEN = "the trainer's secret"


@contextlib.contextmanager
def serving(*command, **environment):
    """Its URL."""
    environment = {**os.environ, "TIEOUT_HARNESS_PYTHON": sys.executable, "TIEOUT_SERVE_TOKEN": TOKEN, **environment}
    with subprocess.Popen(
        [*map(str, command), "--port", "0"], stderr=subprocess.PIPE, env=environment, text=True
    ) as server:
        try:
            said = server.stderr.readline()
            assert said.startswith("Serving"), said + server.stderr.read()
            yield re.search(r"http://127\.0\.0\.1:\d+", said)[0]
        finally:
            server.terminate()
        said = server.stderr.read()
        assert "Traceback" not in said, said
