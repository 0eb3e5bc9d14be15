"""The SHA-256 of files, read again only once a file has been touched."""

import hashlib
import os
import time

_SETTLED_NS = 2 * 10**9  # File times are coarse, so a younger file could change again and keep them.


class Hashes(dict[tuple[int, ...], str]):
    """By inode, size and times, so hard links share an entry. No program can set a file's change time back."""

    def of(self, entry: os.DirEntry[str]) -> str:
        return self.recalled(entry) or self.read(entry)[1]

    def recalled(self, entry: os.DirEntry[str]) -> str | None:
        return self.get(_node(entry))

    def read(self, entry: os.DirEntry[str]) -> tuple[bytes, str]:
        """A file's bytes, and their hash."""
        settled = time.time_ns() - entry.stat(follow_symlinks=False).st_ctime_ns > _SETTLED_NS
        with open(entry, "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs as much as the read
            data = file.readall()
        found = hashlib.sha256(data).hexdigest()
        if settled:
            self[_node(entry)] = found
        return data, found


def _node(entry: os.DirEntry[str]) -> tuple[int, ...]:
    status = entry.stat(follow_symlinks=False)
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
