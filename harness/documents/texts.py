"""Any file of a task as text."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path

from harness.documents import mail
from harness.documents.damage import refusing_damage

PICTURES = (".png", ".jpg", ".jpeg")
_READERS = {".pdf": "pdf", ".xlsx": "workbook", ".docx": "word"}  # Modules beside this one, each with `text`.


def file_text(path: Path) -> str:
    status = path.stat()
    return _kept(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=10_000)
def _kept(path: Path, version: object) -> str:
    """A search reads every file, so episodes share what was read."""
    data = path.read_bytes()
    with refusing_damage():
        return _text(path.suffix, data)


def _text(suffix: str, data: bytes) -> str:
    if suffix in PICTURES:
        return "[A picture. view_page shows it.]"
    if suffix in _READERS:
        return str(import_module(f"{__package__}.{_READERS[suffix]}").text(data))
    if suffix == ".eml":
        attached = (
            f"# Attachment {number}: {name}\n{_text(name.suffix.lower(), content)}"
            for number, (name, content) in enumerate(mail.attachments(data), 1)
        )
        return "\n\n".join([mail.text(data), *attached])
    return data.decode("utf-8", "replace")
