"""Starts an agent under bubblewrap: no network, no inherited environment, and one writable task folder."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness.tranche import HarnessError

# Programs and libraries only. The whole of /usr is too much: people keep their data in /usr/src and /usr/local.
_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "pyvenv.cfg")
_SYSTEM = ("/usr/share", "/etc/alternatives", "/etc/ld.so.cache")
_NO_SANDBOX = "Install bubblewrap, or pass --no-sandbox to run an agent that you trust with the answers."


def run_sandboxed(agent: Path, folder: Path, seconds: float, mounts: Sequence[Path], secrets: Sequence[Path]) -> bool:
    """Whether the agent ended in time. `mounts` are shared read-only; `secrets` must lie outside all that is shared."""
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise HarnessError(f"There is no sandbox here: bwrap was not found. {_NO_SANDBOX}")
    prefixes = dict.fromkeys(["/", "/usr", "/usr/local", sys.base_prefix, sys.prefix])
    shared = [*(Path(prefix, name) for prefix in prefixes for name in _PROGRAM_FOLDERS), *map(Path, _SYSTEM), *mounts]
    for path in shared:
        for secret in secrets:
            if secret.resolve().is_relative_to(path.resolve()) or path.resolve().is_relative_to(secret.resolve()):
                raise HarnessError(f"The agent could reach {secret} through {path}. Move one of them.")

    jail = [bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    jail += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in shared:
        jail += ["--ro-bind-try", str(path), str(path)]
    jail += ["--ro-bind", str(agent), f"/agent/{agent.name}", "--bind", str(folder), "/task", "--chdir", "/task"]
    environment = {"PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp"}
    environment["LANG"] = "C.UTF-8"

    probe = subprocess.run([*jail, "true"], env=environment, capture_output=True, text=True)
    if probe.returncode:
        raise HarnessError(f"The sandbox does not start here ({probe.stderr.strip()}). {_NO_SANDBOX}")
    with tempfile.TemporaryFile() as status:
        command = [*jail, "--json-status-fd", str(status.fileno()), f"/agent/{agent.name}"]
        in_time = _wait(command, folder, seconds, environment, (status.fileno(),))
        status.seek(0)
        # bubblewrap reports an exit code only for a program that it could start.
        if in_time and b"exit-code" not in status.read():
            raise HarnessError("The agent could not be started. Share its interpreter's folder with --mount.")
    return in_time


def run_unsandboxed(agent: Path, folder: Path, seconds: float) -> bool:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    return _wait([str(agent)], folder, seconds, {**os.environ, "PATH": path}, ())


def _wait(command: list[str], folder: Path, seconds: float, environment: dict[str, str], fds: tuple[int, ...]) -> bool:
    # The agent prints to standard error, so that nothing it prints can pass for the result.
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=2, pass_fds=fds, start_new_session=True
    )
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return True
