"""A scan set up with one small operator."""

import os
import tempfile
from functools import cache
from pathlib import Path

import polars as pl
import pytest

from books.readers import read_export
from books.vocabulary import vocabulary
from leak_audit.known import originals
from leak_audit.known.fixed import FixedText
from leak_audit.known.words import Words
from leak_audit.layers import layers
from leak_audit.layers.ner import SETTING, installed_model
from leak_audit.scanning.judging import Judge
from leak_audit.scanning.scan import scan
from tests.ledgers import SHOP, operator_of

NAME, TOKEN = "Vantrell Foods", "PARTY_4111111111111111"
FIXED = FixedText.of(
    {"memo", "element", "item", "list", "Ccy", "a11y_tree", "_PL_ENUM_VALUES2"}, ["Zounds, for {{ operator }}!"]
)
WORDS = Words((vocabulary(),), FIXED.words)
MODEL_FOLDER = os.environ.get("TIEOUT_TEST_NER_MODEL")

needs_model = pytest.mark.skipif(not MODEL_FOLDER, reason="TIEOUT_TEST_NER_MODEL names no spaCy model")


@cache
def model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(SETTING, MODEL_FOLDER)
        return installed_model()


@cache
def shop_originals():
    parties = ("Clean Kitchen", "Transfer")
    extra = "".join(f"2024-03-05 {party}\n  Expenses:Rent  $1\n  Assets:Bank\n" for party in parties)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "books.journal")
        path.write_text(f"; kept by Tavish, childrens paidto\n{SHOP.replace('A-1001', 'QZ-1001')}\n{extra}")
        export = read_export(path)
        return originals.of_operator(operator_of(export, identities=["Safe Storage"]), vocabulary(), [export])


def report(folder, layer=None, fixed=FIXED, words=WORDS, **options):
    every = layers(shop_originals(), words, model() if layer == "ner" else None)
    return scan(folder, [each for each in every if layer in (None, each.name)], fixed, **options)


def findings(folder, layer=None, **options):
    return report(folder, layer, **options).findings


def leaks_in(texts, layers):
    """Those of some strings that would stop a build."""
    judge = Judge(layers, FixedText())
    judge.take(pl.select(value=pl.Series(texts, dtype=pl.String), kind=pl.lit("text"), source=pl.lit(0, pl.UInt32)))
    rows = (row for row, hits in judge.hits.items() if any(hit.weight == "leak" for _, hit in hits))
    return [judge.judged["value"][row] for row in rows]
