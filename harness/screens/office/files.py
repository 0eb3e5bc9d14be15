"""The files of a full close: listed, searched, and shown as they are printed."""

from functools import lru_cache
from itertools import takewhile
from pathlib import Path, PurePosixPath

import polars as pl
from flask import Blueprint, Response, abort, request

from harness.close.controls import CallRefused
from harness.documents import mail
from harness.documents.damage import refusing_damage
from harness.documents.texts import file_text
from harness.schema.tables import MANUAL
from harness.screens.office.listing import listing
from harness.screens.office.prose import for_screens, refusal_on_screen
from harness.screens.office.visit import page, visit

pages = Blueprint("files", __name__)
_FORMATS = {".pdf": "PDF", ".xlsx": "Workbook", ".docx": "Word", ".eml": "Mail", ".png": "Picture", ".jpg": "Picture"}
_COLUMNS = dict.fromkeys(("file", "folder", "format", "excerpt", "text"), pl.String)
_BEFORE, _EXCERPT = 6, 18  # words


@pages.get("/files")
def file_list() -> str:
    rows, word = [], next(iter(request.args.get("q", "").lower().split()), "")
    for path, location in visit().environment.files.items():
        words = [each for line in _lines(location) if not line.startswith("## Page") for each in line.split()]
        start = max(next((at for at, each in enumerate(words) if word in each.lower()), 0) - _BEFORE, 0)
        folder, excerpt = "/".join(PurePosixPath(path).parts[1:-1]) or None, " ".join(words[start : start + _EXCERPT])
        rows.append((path, folder, _FORMATS.get(location.suffix, "Text"), excerpt, " ".join(words)))
    found = listing(pl.DataFrame(rows, _COLUMNS, orient="row"), ("folder", "format"), hidden=("folder", "text"))
    about = "The search cannot find what only a picture, a scan or handwriting shows."
    return page("list.html", list=found, about=about)


@pages.get("/files/<path:name>")
def show_file(name: str) -> str:
    path, location, (number, attachment) = f"files/{name}", _location(name), _asked()
    if path == MANUAL:
        return page("prose.html", path, "/files", text=for_screens(visit().text_of("policy.md"), visit().shown))
    is_mail, as_text = location.suffix == ".eml", "text" in request.args
    attachments, count, obstacle = [], 0, None
    try:
        if is_mail:
            with refusing_damage():
                attachments = [str(each) for each, _ in mail.attachments(location.read_bytes())]
        if not as_text and (attachment or not is_mail):
            _, count = _drawn(location, number, attachment)
    except CallRefused as refusal:
        obstacle = refusal_on_screen(str(refusal), visit().shown)
    lines = [] if count else _lines(location)
    if is_mail and not (as_text or attachment):
        lines = list(takewhile(lambda line: not line.startswith("# Attachment "), lines))
    shown = {"number": number, "count": count, "attachment": attachment, "attachments": attachments}
    return page("file.html", path, "/files", path=path, lines=lines, obstacle=obstacle, **shown)


@pages.get("/pictures/files/<path:name>")
def picture(name: str) -> Response:
    try:
        return Response(_drawn(_location(name), *_asked())[0], mimetype="image/png")
    except CallRefused:
        abort(404)


def _location(name: str) -> Path:
    """It is looked up and never followed, so no address leads outside the files."""
    return visit().environment.files.get(f"files/{name}") or abort(404)


def _asked() -> tuple[int, int | None]:
    """The page and the attachment, which count from 1."""
    return max(request.args.get("page", 1, type=int), 1), max(request.args.get("attachment", 0, type=int), 0) or None


def _lines(location: Path) -> list[str]:
    try:
        return file_text(location).replace(" view_page shows it.", "").splitlines()
    except CallRefused as refusal:  # One damaged file does not hide the others.
        return [str(refusal)]


@lru_cache(maxsize=8)
def _drawn(location: Path, number: int, attachment: int | None) -> tuple[bytes, int]:
    """A file's page asks for the count, and then the browser for the picture."""
    from harness.documents.pages import page_png  # It loads the libraries that draw.

    return page_png(location, number, attachment)
