"""`manifest.json`: every file of a tranche, with its SHA-256."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from harness.records import FORMAT_VERSION

NAME = "manifest.json"
Status = Literal["pending", "released"]


class Manifest(BaseModel):
    format_version: int
    tranche: str
    status: Status
    files: dict[str, str]


def file_hashes(folder: Path) -> dict[str, str]:
    """A link or a special file has no hash, so it matches no manifest."""
    return dict(sorted(_hashes(folder, "")))


def _hashes(folder: Path, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _hashes(Path(entry.path), f"{prefix}{entry.name}/")
        elif entry.is_file(follow_symlinks=False):
            yield prefix + entry.name, hashlib.sha256(Path(entry.path).read_bytes()).hexdigest()
        else:
            yield prefix + entry.name, ""


def write_manifest(folder: Path, tranche: str, status: Status) -> None:
    files = {path: digest for path, digest in file_hashes(folder).items() if path != NAME}
    manifest = Manifest(format_version=FORMAT_VERSION, tranche=tranche, status=status, files=files)
    (folder / NAME).write_text(json.dumps(manifest.model_dump(), indent=1) + "\n")


def read_manifest(folder: Path) -> Manifest:
    return Manifest.model_validate_json((folder / NAME).read_bytes())


def mismatches(folder: Path) -> list[str]:
    """How the folder differs from its manifest. `graders/` may be absent as a whole, but not in part."""
    try:
        manifest = read_manifest(folder)
    except (OSError, ValueError):
        return [f"{NAME}: missing or damaged"]
    if manifest.format_version > FORMAT_VERSION:
        return [f"{NAME}: format version {manifest.format_version} is newer than this tieout reads; upgrade it"]
    found = {path: digest for path, digest in file_hashes(folder).items() if path != NAME}
    listed = manifest.files
    if not any(path.startswith("graders/") for path in found):
        listed = {path: digest for path, digest in listed.items() if not path.startswith("graders/")}
    return [
        f"{path}: {'missing' if path not in found else 'not in the manifest' if path not in listed else 'changed'}"
        for path in sorted(found.keys() | listed.keys())
        if not found.get(path) or found[path] != listed.get(path)
    ]
