import polars as pl
import pytest

from leak_audit.layers.presidio import Presidio


def test_an_email_address_is_judged_without_the_suffix_list_that_would_be_fetched(monkeypatch):
    monkeypatch.setattr("tldextract.extract", lambda text: pytest.fail("the extractor that fetches was used"))
    monkeypatch.setattr("requests.Session.send", lambda *_, **__: pytest.fail("something was fetched"))
    texts = pl.DataFrame({"row": [0, 1], "text": ["ann@example.co.uk", "ann@example.notasuffix"], "kind": "cell"})
    assert [row for row, hit in Presidio().hits(texts) if "EMAIL" in str(hit)] == [0]
