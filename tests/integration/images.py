"""Builds images with buildah, and runs commands in them under bubblewrap, so that no container engine is needed.

Harbor's own Python imports this too, so it uses the standard library alone.
"""

import json
import os
import subprocess
from pathlib import Path

BASE = os.environ.get("TIEOUT_TEST_BASE_IMAGE")


def buildah(*arguments):
    done = subprocess.run(["buildah", *map(str, arguments)], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout.strip()


def build(context, *options):
    """The image's id. The build's pip trusts what this machine's pip trusts."""
    if trusted := os.environ.get("PIP_CERT"):
        options += ("--volume", f"{trusted}:/etc/ssl/certs/ca-certificates.crt:ro", "--env", f"PIP_CERT={trusted}")
    usual = ["--quiet", "--layers", "--pull-never", "--isolation", "chroot", "--build-arg", f"BASE={BASE}"]
    return buildah("bud", *usual, *options, context).split()[-1]


class Container:
    def __init__(self, image):
        self.config = json.loads(buildah("inspect", "--type", "image", image))["OCIv1"]["config"]
        self.name = buildah("from", "--pull-never", image)
        self.root = Path(buildah("mount", self.name))

    def run(self, *command, mounts=(), cwd=None, env=None):
        """With no network."""
        jail = ["bwrap", "--unshare-all", "--die-with-parent", "--bind", self.root, "/", "--dev", "/dev"]
        jail += ["--proc", "/proc", *mounts, "--chdir", cwd or self.config.get("WorkingDir") or "/"]
        variables = dict(pair.split("=", 1) for pair in self.config["Env"]) | (env or {})
        return subprocess.run([*jail, *command], env=variables, input="", capture_output=True, text=True, timeout=300)

    def remove(self):
        buildah("rm", self.name)
