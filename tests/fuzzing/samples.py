"""Sound files of every format that tieout reads, as exports or to scan them."""

import gzip
import io
import lzma
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

import polars as pl
from PIL import Image

from books.export import ReadOptions
from leak_audit.scanning import canaries
from tests.books import formats
from tests.books.readers import test_beancount, test_camt, test_einvoices, test_fec_xml, test_payments
from tests.books.readers.test_cases import CASES, EXPECTED, TABLE
from tests.books.readers.test_general_ledgers import EXPORTS
from tests.ledgers import SHOP


class Sample(NamedTuple):
    name: str
    data: bytes
    options: ReadOptions = ReadOptions()
    # Whether the file states each amount twice, or within a sum, so that a changed one can be noticed.
    checks_itself: bool = False


def exports():
    for write in (*formats.LEDGERS, *formats.STATEMENTS):
        written = formats.saved(write(formats.VOUCHERS if write in formats.LEDGERS else formats.ENTRIES))
        if write is formats.bank_table:  # Without an opening balance, nothing checks its first entry.
            written = written.replace(b"\n", b"\n2024-01-01,Opening balance,,5000.00\n", 1)
        yield Sample(write.__name__, written, checks_itself=write not in (formats.datev, formats.ofx))
    for name, text in {**EXPORTS, "plain": TABLE, "fec.xml": test_fec_xml.fec()}.items():
        yield Sample(name, text.encode(), checks_itself=True)
    for write in (test_einvoices.ubl, test_einvoices.cii):
        yield Sample(write.__name__, write().encode(), test_einvoices.PAYABLES, checks_itself=True)
    others = {
        "shop.journal": SHOP,
        "books.beancount": test_beancount.BOOKS,
        "camt.052": test_camt.report(formats.ENTRIES),
        "camt.054": test_camt.notification(formats.ENTRIES),
        "paypal": test_payments.PAYPAL,
        "stripe": test_payments.STRIPE,
        "stripe-itemised": test_payments.ITEMISED,
    }
    yield from (Sample(name, text.encode()) for name, text in others.items())
    yield from (Sample(case["file"], (CASES / "files" / case["file"]).read_bytes()) for case in EXPECTED)


def delivered_files():
    """The scans' own canaries, and the archives and pictures that those leave out."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Image.new("RGB", (40, 20)).save(picture := folder / "picture.png")
        canaries.in_files(folder, pl.DataFrame({"memo": ["Rent"]}), "# Task", picture, documents=True)
        yield from (Sample(path.name, data) for path in sorted(folder.iterdir()) if (data := path.read_bytes()))
    text = canaries.PERSON.encode()
    for ending in ("jpeg", "webp", "gif", "tiff"):
        Image.new("RGB", (40, 20)).save(saved := io.BytesIO(), ending, comment=text)
        yield Sample(f"picture.{ending}", saved.getvalue())
    with tarfile.open(fileobj=(saved := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("a.txt")).size = len(text)
        archive.addfile(member, io.BytesIO(text))
    yield Sample("a.tar", saved.getvalue()[:2048])
    yield Sample("a.tar.gz", gzip.compress(saved.getvalue(), mtime=0))
    yield Sample("a.txt.xz", lzma.compress(text))
    yield Sample("a.html", b'<html><p title="a">%s &amp; Co<!-- b --></p></html>' % text)
    yield Sample("a.csv", b'memo,amount\n"%s",1\n' % text)
    yield Sample("a.bai", formats.bai2(formats.ENTRIES).encode())
