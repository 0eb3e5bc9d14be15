"""Starts an agent under bubblewrap: no network, no inherited environment, and limits on what it may use."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.runner.inside import launch
from harness.schema.results import HarnessError

# Programs and libraries only. The whole of /usr is too much: people keep their data in /usr/src and /usr/local.
_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "pyvenv.cfg")
_SYSTEM = ("/usr/share", "/etc/alternatives", "/etc/ld.so.cache")
_DRAWING = ("/etc/fonts", "/usr/local/share/fonts", "/var/cache/fontconfig", "/etc/libreoffice")  # For a task's files.
_NO_SANDBOX = "Or pass --no-sandbox to run an agent that you trust with the answers."
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR = (
    "AppArmor refuses bubblewrap its namespaces. As root, load the profile that allows them: "
    "`apt-get install apparmor-profiles && cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict "
    "/etc/apparmor.d/ && apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`."
)


@dataclass(frozen=True)
class Limits:
    seconds: float = 600
    memory_mib: int = 4096  # For each process.
    disk_mib: int = 512  # For each of the task folder, /tmp and /dev/shm.
    processes: int = 1024  # Threads count. The kernel exempts root.


@dataclass(frozen=True)
class Workplace:
    agent: Path
    task: Path  # A copy, which the agent may change.
    tools: Path  # The socket and its client.


def obstacle() -> str | None:
    """What to do before the sandbox can start here. Some systems have the program, and forbid what it needs."""
    if (bwrap := shutil.which("bwrap")) is None:
        return "Install bubblewrap: `apt-get install bubblewrap`."
    if not subprocess.run([bwrap, "--unshare-all", "--ro-bind", "/", "/", "true"], capture_output=True).returncode:
        return None
    if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1":
        return _APPARMOR
    return "This system or container refuses bubblewrap its namespaces. Allow unprivileged user namespaces."


@contextlib.contextmanager
def run_sandboxed(
    place: Workplace, limits: Limits, mounts: Sequence[Path], secrets: Sequence[Path]
) -> Iterator[Path | None]:
    """The task folder as the agent left it, or None if it ran out of time.

    `mounts` are shared read-only; `secrets` must lie outside all that is shared.
    """
    jail = _jail(place, limits, _shared(mounts, secrets))
    path = f"/tools:{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin"
    environment = {"PATH": path, "PYTHONPATH": "/tools", "HOME": "/tmp", "LANG": "C.UTF-8"}
    probe = subprocess.run([*jail, "true"], env=environment, capture_output=True, text=True)
    if probe.returncode:
        remedy = obstacle() or "Mend that."
        raise HarnessError(f"The sandbox does not start here ({probe.stderr.strip()}). {remedy} {_NO_SANDBOX}")

    ours, theirs = socket.socketpair()
    with ours, contextlib.ExitStack() as held:
        with theirs:
            arguments = [theirs.fileno(), "/start/task", f"/agent/{place.agent.name}"]
            arguments += [limits.memory_mib * 2**20, limits.processes]
            command = [*jail, sys.executable, "-I", "-S", "/start/launch.py", *map(str, arguments)]
            in_time = _wait(command, place.task, limits.seconds, environment, (theirs.fileno(),))
        if not in_time:
            yield None
            return
        folders = socket.recv_fds(ours, 1, 1)[1]
        if not folders:
            raise HarnessError("The sandbox could not be set up. Is --disk large enough for the task's files?")
        held.callback(os.close, folders[0])
        if ours.recv(1):
            raise HarnessError("The agent could not be started. Share its interpreter's folder with --mount.")
        yield Path(f"/proc/self/fd/{folders[0]}")


@contextlib.contextmanager
def run_unsandboxed(place: Workplace, limits: Limits) -> Iterator[Path | None]:
    """As `run_sandboxed`, with only the limit on time."""
    first = {"PATH": [place.tools, Path(sys.executable).parent], "PYTHONPATH": [place.tools]}
    paths = {name: os.pathsep.join(filter(None, [*map(str, first[name]), os.environ.get(name)])) for name in first}
    yield place.task if _wait([str(place.agent)], place.task, limits.seconds, {**os.environ, **paths}, ()) else None


def _shared(mounts: Sequence[Path], secrets: Sequence[Path]) -> list[Path]:
    prefixes = dict.fromkeys(["/", "/usr", "/usr/local", sys.base_prefix, sys.prefix])
    programs = (Path(prefix, name) for prefix in prefixes for name in _PROGRAM_FOLDERS)
    shared = [*programs, *map(Path, _SYSTEM + _DRAWING), *mounts]
    for path in shared:
        for secret in secrets:
            if secret.resolve().is_relative_to(path.resolve()) or path.resolve().is_relative_to(secret.resolve()):
                raise HarnessError(f"The agent could reach {secret} through {path}. Move one of them.")
    return shared


def _jail(place: Workplace, limits: Limits, shared: Sequence[Path]) -> list[str]:
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise HarnessError(f"There is no sandbox here: bwrap was not found. {obstacle()} {_NO_SANDBOX}")
    jail = [bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    jail += ["--proc", "/proc", "--dev", "/dev"]
    sizes = b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout  # From bubblewrap 0.7.
    for folder in ("/task", "/tmp", "/dev/shm"):
        jail += [*(["--size", str(limits.disk_mib * 2**20)] if sizes else []), "--tmpfs", folder]
    for path in shared:
        jail += ["--ro-bind-try", str(path), str(path)]
    given = {f"/agent/{place.agent.name}": place.agent, "/tools": place.tools, "/start/task": place.task}
    # LibreOffice does not start for a user with no name. The machine's own list of users stays outside.
    (users := place.tools / "passwd").write_text(f"agent:x:{os.getuid()}:{os.getgid()}::/tmp:/bin/sh\n")
    for inside, outside in {**given, "/start/launch.py": launch.__file__, "/etc/passwd": users}.items():
        jail += ["--ro-bind", str(outside), inside]
    return [*jail, "--remount-ro", "/dev", "--remount-ro", "/proc", "--remount-ro", "/", "--chdir", "/task"]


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
