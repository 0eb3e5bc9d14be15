"""Whatever is rendered, in any language and with any mark, the independent reader finds every fact."""

from random import Random

import pytest

from scenarios.reading import read
from scenarios.rendering import render
from scenarios.rendering.marks import Copy, with_mark
from scenarios.rendering.media import SHOWS
from tests.scenarios.random_documents import LOCALES, facts_of, random_document

GENRES = {"docx": ("contract", "letter"), "xlsx": ("workpaper", "report", "contract"), "eml": ("mail",)}


@pytest.mark.parametrize(("medium", "way"), [(medium, way) for medium in GENRES for way in (None, *SHOWS[medium])])
def test_every_fact_is_read_back(medium, way):
    random = Random(f"{medium} {way}")
    for locale in LOCALES * 2:
        document = random_document(random.choice(GENRES[medium]), random.randrange(500))
        copy = with_mark(Copy(document, medium), way, locale, random) if way else Copy(document, medium)
        rendered = render(copy.document, locale, medium, currency_in_format=copy.currency_in_format)
        assert read(rendered, locale) == facts_of(document)
