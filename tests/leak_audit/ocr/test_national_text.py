"""Pictures with numbers and letters that are not English."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from leak_audit.layers.drawn_numbers import drawn_numbers
from leak_audit.ocr.reader import Ocr, Readings
from leak_audit.ocr.tesseract import language_data
from tests.leak_audit.scans import findings
from tests.ledgers import needs

NUMBERS = {
    "070-174 06 35": "PHONE_NUMBER",
    "08-465 004 12": "PHONE_NUMBER",
    "+47 412 34 567": "PHONE_NUMBER",
    "22 34 56 78": "PHONE_NUMBER",
    "06 39 98 12 34": "PHONE_NUMBER",
    "01.99.00.12.34": "PHONE_NUMBER",
    "811218-9876": "SE_PERSONNUMMER",
    "2223 0031 2200 3222": "CREDIT_CARD",
}


def picture(lines):
    image = Image.new("L", (900, 60 + 50 * len(lines)), "white")
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((40, 30 + 50 * row), line, "black", ImageFont.truetype("DejaVuSans.ttf", 22))
    return image


@pytest.mark.parametrize("text", ["1 234 567,00", "12 345 678", "2024-02-03", "811218-9877", "2223 4831 2200 3223"])
def test_an_amount_a_date_or_a_wrong_checksum_is_no_such_number(text):
    assert list(drawn_numbers(f"Total {text}")) == []


@pytest.mark.slow
@needs("tesseract")
@pytest.mark.parametrize("name", ["screen.png", "paper.jpg"])
def test_national_phones_personal_numbers_and_newer_cards_are_flagged(tmp_path, name):
    picture([f"Payment {number}" for number in NUMBERS]).save(tmp_path / name)
    found = {(finding.value.removeprefix("Payment "), finding.cause) for finding in findings(tmp_path, "presidio")}
    assert found >= {(number, f"looks like {entity}") for number, entity in NUMBERS.items()}


@pytest.mark.slow
@pytest.mark.skipif(not language_data(["sv"]), reason="Tesseract has no Swedish data (Debian: tesseract-ocr-swe)")
def test_a_picture_is_read_in_the_books_language():
    ocr = Ocr(Readings(languages=language_data(["en", "sv"])))
    keys = ocr.add(picture(["Betalning till Sjöström och Åkerö"]))["ocr"]
    ocr.read()
    assert " ".join(map(ocr.text, keys)) == "Betalning till Sjöström och Åkerö"
