from tests.ledgers import ROOT
from tranches.formats import page


def test_the_page_of_formats_is_that_of_the_schemas():
    assert (ROOT / "docs" / "formats.md").read_text() == page(), "run: python -m tranches.formats > docs/formats.md"
