"""Runs every layer over the bytes of a folder."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from books.problems import Problem
from leak_audit.extract import MAX_FILE_BYTES, Text, Unreadable, texts
from leak_audit.fixed import FixedText, mask
from leak_audit.layers.hit import Hit, Layer

_EXTENSION = re.compile(r"\.(parquet|jsonl?|md|txt|csv|tsv)$")
_NAME = "its name"


@dataclass(frozen=True)
class Finding:
    layer: str
    file: str  # With any part of the path that is itself a finding withheld.
    place: str
    cause: str
    blocking: bool
    value: str  # Private.

    def problem(self) -> Problem:
        return Problem(f"{self.file}, {self.place}", None, None, f"{self.cause} ({self.layer})", self.value)


@dataclass(frozen=True)
class Report:
    layers: list[str]
    files: int
    strings: list[str]  # Every distinct string that is not tieout's own text.
    findings: list[Finding]

    @property
    def leaks(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocking]

    @property
    def flags(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.blocking]


def scan(folder: Path, layers: Sequence[Layer], fixed: FixedText, cleared: Collection[str] = ()) -> Report:
    """Each distinct string is reported once, where it first stands. `cleared` are flags that a reviewer has cleared."""
    seen, digests, files = set[tuple[str, bool]](), set(fixed.files), 0
    first: dict[tuple[str, bool], tuple[Path, str]] = {}
    found: list[tuple[str, Path, str, Hit, str]] = []
    for path in _walk(folder):
        strings = [Text(path.name if path.name in fixed.strings else _EXTENSION.sub("", path.name), _NAME)]
        try:
            if (data := _bytes(path)) is not None:
                files += 1
                if (digest := hashlib.sha256(data).hexdigest()) not in digests:
                    strings += texts(path.name, data)
                    digests.add(digest)
        except Unreadable as error:
            found.append(("reader", path, "its content", Hit(str(error)), str(path)))
        for text in strings:
            if (text.value, text.raw) not in seen:
                seen.add((text.value, text.raw))
                for part in [text.value] if text.raw else fixed.variable_parts(text.value):
                    first.setdefault((part, text.raw), (path, text.place))

    verdicts: dict[tuple[str, bool], list[tuple[str, Hit]]] = {}
    for (value, raw), (path, place) in first.items():
        if (key := (mask(value), raw)) not in verdicts:
            verdicts[key] = list(dict.fromkeys((layer.name, hit) for layer in layers for hit in layer.hits(*key)))
        found += [
            (name, path, place, hit, value) for name, hit in verdicts[key] if hit.blocking or value not in cleared
        ]

    suspect = {value for *_, value in found}

    def shown(path: Path) -> str:
        parts = path.relative_to(folder).parts
        return "/".join("[name withheld]" if _EXTENSION.sub("", part) in suspect else part for part in parts)

    return Report(
        layers=[layer.name for layer in layers],
        files=files,
        strings=[value for value, raw in first if not raw],
        findings=[
            Finding(name, shown(p), place, hit.cause, hit.blocking, value) for name, p, place, hit, value in found
        ],
    )


def _walk(folder: Path) -> Iterator[Path]:
    """Raises where a folder cannot be listed, which `rglob` would pass over in silence."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        yield Path(entry.path)
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry.path))


def _bytes(path: Path) -> bytes | None:
    if path.is_symlink() or not (path.is_file() or path.is_dir()):
        raise Unreadable("a link or a special file cannot be scanned")
    if path.is_dir():
        return None
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(f"the file is over the limit of {MAX_FILE_BYTES // 2**30} GiB")
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"the file cannot be read: {error.strerror}") from None
