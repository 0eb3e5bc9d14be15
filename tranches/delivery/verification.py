"""Checks a tranche, some unpacked bundles or one packed bundle against its manifest and a public key."""

import hashlib
import tarfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from harness.schema.records import FORMAT_VERSION
from tranches.delivery.bundles import INDEX, MARKERS, Bundle, bundled
from tranches.delivery.signing import signature_problem
from tranches.manifest import DAMAGED, NAME, Manifest, differences, file_hashes

MAX_INDEX_BYTES = 2**30  # of the manifest or the public index, which are read whole


@dataclass(frozen=True)
class Verification:
    problems: list[str]
    manifest: Manifest | None = None
    bundles: list[Bundle] = field(default_factory=list)  # Empty for a tranche that was never bundled.
    has_graders: bool = False
    too_new: bool = False

    @property
    def signer(self) -> str | None:
        return self.manifest.signature.public_key if self.manifest and self.manifest.signature else None


class NoRelease(Exception):
    """The folder is not a released tranche as its signer left it."""


class _Version(BaseModel):
    """The one field that every format of the manifest keeps."""

    format_version: int


def verified_release(folder: Path, trusted_key: str | None = None) -> tuple[str, Verification]:
    """With its label. Only a release signs a manifest."""
    verification = verify(folder, trusted_key) if folder.is_dir() else Verification(["there is no such folder"])
    if verification.manifest and verification.manifest.status != "released":
        raise NoRelease(f"{folder} is not released")
    if verification.problems or not verification.manifest:
        raise NoRelease(f"{folder} does not verify ({verification.problems[0]})")
    return verification.manifest.tranche, verification


def verify(path: Path, trusted_key: str | None = None) -> Verification:
    try:
        hashes, read = _folder(path) if path.is_dir() else _archive(path)
    except (tarfile.TarError, zlib.error, EOFError):
        return Verification(["the archive is damaged, or is no bundle"])
    try:
        if (version := _Version.model_validate_json(read.get(NAME, b"")).format_version) > FORMAT_VERSION:
            return Verification([f"{NAME}: format version {version} is newer than this tieout reads"], too_new=True)
        manifest = Manifest.model_validate_json(read[NAME])
    except ValueError:
        return Verification([DAMAGED])

    bundles = [bundle for marker, bundle in MARKERS.items() if marker in hashes]
    if bundles and (INDEX not in read or hashes[INDEX] != manifest.files.get(INDEX)):
        return Verification([f"{INDEX}: missing or changed"])
    try:
        due = bundled(manifest, read[INDEX], bundles) if bundles else None
    except (ValueError, KeyError, TypeError):
        return Verification([f"{INDEX}: damaged"])
    problems = differences(manifest, hashes, due)
    if problem := signature_problem(read[NAME], trusted_key):
        problems.insert(0, problem)
    return Verification(problems, manifest, bundles, any(name.startswith("graders/") for name in hashes))


def _folder(folder: Path) -> tuple[dict[str, str], dict[str, bytes]]:
    hashes = file_hashes(folder)
    return hashes, {name: (folder / name).read_bytes() for name in (NAME, INDEX) if hashes.get(name)}


def _archive(path: Path) -> tuple[dict[str, str], dict[str, bytes]]:
    """Nothing is unpacked. A link, a second copy or a member outside the tranche's folder gets no hash."""
    hashes, read, root = dict[str, str](), dict[str, bytes](), None
    with tarfile.open(path, "r|*") as tar:
        for member in (member for member in tar if not member.isdir()):
            root = root or member.name.partition("/")[0] + "/"
            name = member.name.removeprefix(root)
            inside = member.name.startswith(root) and root not in ("/", "../")
            file = tar.extractfile(member) if member.isfile() and inside and name not in hashes else None
            if file is None:
                hashes[name] = ""
                read.pop(name, None)
            elif name in (NAME, INDEX) and member.size <= MAX_INDEX_BYTES:
                read[name] = file.read()
                hashes[name] = hashlib.sha256(read[name]).hexdigest()
            else:
                hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    return hashes, read
