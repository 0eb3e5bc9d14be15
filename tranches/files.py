"""Hard links in place of copies, where the file system allows. A linked file must never be written in place."""

import os
import shutil
from pathlib import Path


def link(source: Path | str, target: Path | str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def link_folder(source: Path | str, target: Path, spare: Path | None = None) -> None:
    """A `spare` folder that links the very same files is moved instead, which is far quicker."""
    if spare and spare.is_dir() and not spare.is_symlink() and _inodes(spare) == _inodes(source):
        target.parent.mkdir(parents=True, exist_ok=True)
        spare.rename(target)
        return
    target.mkdir(parents=True)
    for entry in os.scandir(source):
        if entry.is_dir():
            link_folder(entry.path, target / entry.name)
        else:
            link(entry.path, f"{target}/{entry.name}")


def _inodes(folder: Path | str) -> dict[str, object]:
    return {e.name: _inodes(e.path) if e.is_dir(follow_symlinks=False) else e.inode() for e in os.scandir(folder)}
