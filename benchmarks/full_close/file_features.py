"""What can be learnt of a file without reading it: its name, format, size, metadata, pages and layout."""

import datetime
import email
import email.policy
import re
from collections.abc import Callable
from email.message import EmailMessage
from pathlib import Path
from zipfile import ZipFile

import pypdfium2
from PIL import Image

Features = dict[str, float | str]
_OFFICE_TAGS = ("w:p", "w:tbl", "w:tr", "w:tc", "w:r", "w:ins", "w:del", "row", "c", "f", "col", "mergeCell", "xf")


def file_features(path: Path, period_end: datetime.date) -> Features:
    found: Features = {"folder": path.parent.name, "format": path.suffix, "name": int(path.stem)}
    found |= {"bytes": path.stat().st_size, **_BY_SUFFIX[path.suffix](path)}
    if stamp := re.search(r"(\d{4})-?(\d\d)-?(\d\d)", str(found.pop("date", ""))):
        date = datetime.date(*map(int, stamp.groups()))
        found |= {"age in days": (period_end - date).days, "weekday": date.weekday()}
    return found


def _pdf(path: Path) -> Features:
    with pypdfium2.PdfDocument(path) as pdf:
        metadata, objects = pdf.get_metadata_dict(), [each for page in pdf for each in page.get_objects()]
        found: Features = {"pages": len(pdf), "width": pdf[0].get_width(), "height": pdf[0].get_height()}
        found |= {f"objects of type {sort}": sum(each.type == sort for each in objects) for sort in (1, 2, 3)}
        found["letters"] = sum(page.get_textpage().count_chars() for page in pdf)
    fonts = {f"font {name.decode()}": 1 for name in re.findall(rb"/BaseFont /(?:\w+\+)?([\w-]+)", path.read_bytes())}
    lengths = {f"length of {key}": len(value) for key, value in metadata.items()}
    return {**found, **fonts, **lengths, "producer": metadata["Producer"], "date": metadata["CreationDate"]}


def _office(path: Path) -> Features:
    with ZipFile(path) as archive:
        parts = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    whole = "".join(parts.values())
    created = re.search(r"<dcterms:created[^>]*>([^<]*)", whole)
    found: Features = {f"bytes of {name}": len(part) for name, part in parts.items()}
    found |= {f"count of {tag}": len(re.findall(f"<{tag}[ >]", whole)) for tag in _OFFICE_TAGS}
    return {**found, "date": created[1] if created else ""}


def _mail(path: Path) -> Features:
    message = email.message_from_bytes(path.read_bytes(), EmailMessage, policy=email.policy.default)
    sender, recipient = (message[header].addresses[0].domain for header in ("From", "To"))
    found: Features = {f"length of {header}": len(value) for header, value in message.items()}
    found |= {f"part {part.get_content_type()}": len(part.as_bytes()) for part in message.walk()}
    return {**found, "is internal": sender == recipient, "date": message["Date"].datetime.isoformat()}


def _picture(path: Path) -> Features:
    with Image.open(path) as picture:
        return {"width": picture.width, "height": picture.height, "mode": picture.mode, "tags": len(picture.info)}


_BY_SUFFIX: dict[str, Callable[[Path], Features]] = {
    ".pdf": _pdf,
    ".docx": _office,
    ".xlsx": _office,
    ".eml": _mail,
    ".png": _picture,
    ".jpg": _picture,
}
