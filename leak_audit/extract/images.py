"""An image's metadata (PNG text, EXIF, XMP and comments), raw bytes, and frames."""

import io
import re
import struct
from collections.abc import Iterator

from PIL import ExifTags, Image, ImageSequence, PngImagePlugin

from leak_audit.extract.piece import Member, Picture, Piece, Texts, Unreadable, raw_runs

MAX_PIXELS = 50_000_000  # In all of an image's frames.
_FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "TIFF"]
_MAGIC = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a|II\*\0|MM\0\*", re.DOTALL)
_BINARY = ("exif", "icc_profile", "transparency", "extension")
_TEXT = re.compile(r"[^\x00-\x1f\ufffd]{3,}")


def is_image(data: bytes) -> bool:
    return bool(_MAGIC.match(data))


def read_image(data: bytes) -> Iterator[Piece]:
    pixels = 0
    with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
        for number, frame in enumerate(ImageSequence.Iterator(image), 1):
            if (pixels := pixels + frame.width * frame.height) > MAX_PIXELS:
                raise Unreadable(f"the image is over the limit of {MAX_PIXELS:,} pixels")
            # Loading it also reads the chunks that follow the pixels.
            yield Picture(frame.copy(), f"frame {number}", image.format == "JPEG")
            yield from _metadata(frame)
    if data.startswith(b"\x89PNG"):
        yield Texts([*_png_texts(data)], "metadata")
    yield raw_runs(data)


def _png_texts(data: bytes) -> Iterator[str]:
    """Chunk by chunk, also past the image's end. Pillow keeps only the last text under each keyword."""
    at = len(b"\x89PNG\r\n\x1a\n")
    while at + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            stream = PngImagePlugin.PngStream(io.BytesIO(data[at + 8 : at + 8 + length]))
            stream.call(kind, 0, length)
            for keyword, text in stream.im_text.items():
                yield from filter(None, [keyword, str(text), getattr(text, "tkey", None)])
        at += length + 12


def _metadata(image: Image.Image) -> Iterator[Piece]:
    exif = image.getexif()
    if exif.get_ifd(ExifTags.IFD.GPSInfo):
        raise Unreadable("the image records where it was taken")
    values = [*exif.values(), *exif.get_ifd(ExifTags.IFD.Exif).values()]
    values += [value for key, value in image.info.items() if key not in _BINARY]
    yield Texts([text for value in values for text in _texts(value)], "metadata")
    if isinstance(profile := image.info.get("icc_profile"), bytes):
        yield raw_runs(profile)
    if start := exif.get_ifd(ExifTags.IFD.IFD1).get(ExifTags.Base.JpegIFOffset):
        yield Member("", image.info["exif"].removeprefix(b"Exif\0\0")[start:], "its thumbnail")


def _texts(value: object) -> list[str]:
    if isinstance(value, bytes):  # Some tags are UTF-16, whose Latin letters come with a zero byte.
        return _TEXT.findall(value.replace(b"\0", b"").decode(errors="replace"))
    if isinstance(value, dict):
        return [text for item in value.values() for text in _texts(item)]
    return [value] if isinstance(value, str) else []
