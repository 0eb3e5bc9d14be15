"""The zip archive around a workbook or a Word file."""

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def unzipped(data: bytes) -> dict[str, bytes]:
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts: Mapping[str, bytes]) -> bytes:
    """With no trace of the clock or the system."""
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name, part in parts.items():
            entry = ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, part, ZIP_DEFLATED)
    return data.getvalue()
