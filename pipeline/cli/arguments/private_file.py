"""A file that a command writes for the key holder, with text from the books."""

from pathlib import Path

from books.problems import BadInput
from pipeline.workspace.home import Workspace


def check_place(workspace: Workspace, path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise BadInput(f"{path} cannot be written: name a file in a folder that exists.")
    if any(path.resolve().is_relative_to((workspace.home / name).resolve()) for name in ("candidates", "released")):
        raise BadInput("Write this file outside the candidates and released tranches, which must not change.")
