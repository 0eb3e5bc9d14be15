from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from tests.leak_audit.documents import WORDING, scanned
from tests.leak_audit.scans import NAME, WORDS
from tests.ledgers import needs


def sheet(line, degrees=1.0, size=(1000, 800), noise=3):
    image = Image.new("L", size, 240)
    text = f"Brenwick Supplies Ltd\nZahlbar ohne Abzug bis 18.03.2024\n{line}"
    ImageDraw.Draw(image).text((60, 60), text, 30, ImageFont.load_default(18), spacing=10)
    turned = np.asarray(image.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=240))
    return Image.fromarray((turned + np.random.default_rng(1).normal(0, noise, turned.shape)).clip(0, 255).astype("B"))


@needs("tesseract")
@pytest.mark.parametrize("options", [{}, {"degrees": -14, "size": (420, 240)}], ids=["a scan", "a stamp"])
def test_a_name_on_skewed_paper_is_flagged_and_our_own_text_is_not(tmp_path, options):
    sheet("Office rent", **options).save(tmp_path / "10001.jpg")
    sheet(NAME, **options).save(tmp_path / "10002.png")
    found = {(hit.file, hit.layer, hit.weight) for hit in scanned(tmp_path).hits}
    assert found == {("10002.png", "known_originals", "flag"), ("10002.png", "vocabulary", "flag")}


@needs("tesseract")
def test_a_name_on_a_dark_band_is_read(tmp_path):
    page = sheet(NAME)
    page.paste(ImageOps.invert(page.crop((0, 0, 400, 800))))
    page.save(tmp_path / "10001.jpg")
    assert [hit.weight for hit in scanned(tmp_path, "known_originals").hits] == ["flag"]


@needs("tesseract")
def test_a_clean_picture_among_the_files_is_no_screenshot(tmp_path):
    (tmp_path / "files").mkdir()
    sheet("Office rent", 0, noise=0).save(tmp_path / "files" / "10001.png")
    assert [hit.value for hit in scanned(tmp_path).hits if hit.in_picture] == []


def test_a_slight_misreading_or_a_doubtful_word_is_no_stray():
    read = "Brenwlck Halvrnoor Rechnumg ZahlbarOhne oddleif Brandvig"
    assert replace(WORDS, wording=WORDING).strays(read) == ["brandvig"]
