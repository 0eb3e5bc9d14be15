"""Hard links in place of copies, where the file system allows. A linked file must never be written in place."""

import os
import shutil
from pathlib import Path


def link(source: Path | str, target: Path | str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def link_folder(source: Path | str, target: Path) -> None:
    target.mkdir(parents=True)
    for entry in os.scandir(source):
        if entry.is_dir():
            link_folder(entry.path, target / entry.name)
        else:
            link(entry.path, f"{target}/{entry.name}")
