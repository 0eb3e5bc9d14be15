import pytest
from faker import Faker

from leak_audit.known.inert import BARRIER
from leak_audit.ocr.misreadings import without_misread_ids

# As Tesseract read ids and tokens in the back office's fonts.
MISREAD = """
wooo01 WOOOOL Wwo00010 wooo00s Jjoo072 Vvoo002 LOQO66 ROOQO12 ROO1LO06 Leeoi1 MeQe08 ceee03 K0Q0Q009
TOOOS1 £00817 000058
PARTY_d3f21ldcc2be88b46 86cOabfe923b3bea
"""


@pytest.mark.parametrize("word", MISREAD.split())
def test_a_misread_id_is_inert_and_the_name_beside_it_is_not(word):
    assert without_misread_ids(f"{word} Roos {word}") == f"{BARRIER} Roos {BARRIER}"


@pytest.mark.parametrize(
    "text", ["Costello1", "Rossi2", "Cook12", "Moos", "LOOSE", "jo01@example.com", "0161 496 0123"]
)
def test_a_name_that_looks_like_an_id_is_left_to_the_scans(text):
    assert without_misread_ids(text) == text


def test_no_forename_or_surname_is_taken_for_an_id():
    fake = Faker(["en_US", "de_DE", "nl_NL", "fi_FI", "et_EE", "it_IT"])
    fake.seed_instance(1)
    names = [case(fake.name()) for _ in range(1000) for case in (str, str.upper, str.lower)]
    assert [name for name in names if without_misread_ids(name) != name] == []
