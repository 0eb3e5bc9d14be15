"""The members of zip and tar archives and of compressed files, with their names, owners and comments."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from leak_audit.extract.piece import MAX_FILE_BYTES, Member, Piece, Texts, Unreadable, raw_runs

_COMPRESSED: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_GZIP_EXTRA, _GZIP_NAME, _GZIP_COMMENT = 4, 8, 16
TOO_LARGE = f"it unpacks to more than the limit of {MAX_FILE_BYTES // 2**30} GiB"


def read_zip(data: bytes) -> Iterator[Piece]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise Unreadable(TOO_LARGE)
        yield Texts([archive.comment.decode()], "its comment")
        for number, member in enumerate(archive.infolist(), 1):
            if member.flag_bits & 1:
                raise Unreadable("an encrypted archive cannot be scanned")
            yield Texts([*member.orig_filename.split("/"), member.comment.decode()], f"member {number}, its name")
            yield Member(member.filename, archive.read(member), f"member {number}")
    yield raw_runs(data)


def read_tar(data: bytes) -> Iterator[Piece]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", ignore_zeros=True) as archive:
        for number, member in enumerate(archive, 1):
            owners = {member.uname, member.gname} - {"root"}
            notes = [text for key, text in member.pax_headers.items() if not key.endswith(("time", "path", "name"))]
            names = [*member.name.split("/"), *member.linkname.split("/"), *owners, *notes]
            yield Texts(names, f"member {number}, its name")
            if member.size > MAX_FILE_BYTES:
                raise Unreadable(TOO_LARGE)
            if member.isfile() and (file := archive.extractfile(member)):
                yield Member(member.name, file.read(), f"member {number}")
    yield raw_runs(data)  # `ignore_zeros` also passes over blocks that are no member's.


def is_compressed(data: bytes) -> bool:
    return data.startswith(tuple(_COMPRESSED))


def read_compressed(name: str, data: bytes) -> Iterator[Piece]:
    opener = next(opener for magic, opener in _COMPRESSED.items() if data.startswith(magic))
    if opener is gzip.open:
        start = 10 + (2 + int.from_bytes(data[10:12], "little") if data[3] & _GZIP_EXTRA else 0)
        count = bool(data[3] & _GZIP_NAME) + bool(data[3] & _GZIP_COMMENT)
        yield Texts([text.decode("latin-1") for text in data[start:].split(b"\0", count)[:count]], "its header")
    with opener(io.BytesIO(data)) as file:
        yield Member(name.rpartition(".")[0], file.read(MAX_FILE_BYTES + 1), "unpacked")
    yield raw_runs(data)
