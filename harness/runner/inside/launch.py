"""The first program in the sandbox: fills the task folder, sets the limits, and becomes the agent."""

import errno
import os
import resource
import shutil
import signal
import socket
import sys


def main(channel: int, source: str, agent: str, memory_bytes: int, processes: int) -> None:
    shutil.copytree(source, ".", copy_function=shutil.copyfile, dirs_exist_ok=True)
    runner = socket.socket(fileno=channel)
    runner.set_inheritable(False)
    # The folder is in memory, and would go with the sandbox. The runner keeps it by this descriptor.
    socket.send_fds(runner, [b"+"], [os.open(".", os.O_RDONLY)])
    limits = {resource.RLIMIT_DATA: memory_bytes, resource.RLIMIT_NPROC: processes, resource.RLIMIT_CORE: 0}
    for limit, wanted in limits.items():
        ceiling = resource.getrlimit(limit)[1]
        resource.setrlimit(limit, (wanted if ceiling < 0 else min(wanted, ceiling),) * 2)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execv(agent, [agent])
    except OSError as error:
        if error.errno == errno.ENOEXEC:  # A script without a #! line.
            os.execv("/bin/sh", ["sh", agent])
        runner.send(b"-")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4]), int(sys.argv[5]))
