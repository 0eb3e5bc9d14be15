import polars as pl
import pytest

from books.vocabulary import words_of
from leak_audit.known import originals
from leak_audit.known.words import Words
from tests.leak_audit.documents import ON_A_PAGE, scanned, write
from tests.leak_audit.hiding import parquet
from tests.leak_audit.scans import WORDS, findings, needs_model, shop_originals

OURS = [
    "RECHNUNG INV-48213\t773-204\nZahlbar ohne\nAbzug bis 18.03.2024.",
    "Brenwick Supplies Ltd\n14 Halvmoor Road\nT. Halvmoor\naccounts@brenwick.example\nt@halvmoor.example",
    "12\t1\u00a0234\u00a0567,89\t1\u00a0234\u00a0567\t1.234.567\t1,234,567.00",
]


def weights(folder):
    return {(finding.layer, finding.weight) for finding in scanned(folder).hits}


@pytest.mark.parametrize("text", OURS)
def test_our_phrases_names_and_figures_pass_in_a_document_and_leave_nothing_to_review(tmp_path, text):
    write(tmp_path, ON_A_PAGE, text)
    found = scanned(tmp_path)
    assert (found.hits, set(found.strings["rest"]) - {"", "a"}) == ([], {"Invoice"})


@needs_model
def test_the_model_has_no_hint_about_them(tmp_path):
    write(tmp_path, ON_A_PAGE, "\n".join([*OURS, "Rechnung Abzug, Groupe Brenwick"]))
    assert scanned(tmp_path, "ner").hits == []


@pytest.mark.parametrize(
    ("text", "hits"),
    [
        ("Abzug Clean Kitchen", {("known_originals", "flag")}),
        ("Please keep the yard clean Kitchen", {("known_originals", "flag")}),
        ("Safe Storage Ltd Brenwick", {("known_originals", "leak"), ("vocabulary", "leak")}),
        ("Brenwick Oddleif", {("vocabulary", "leak")}),
        ("oddleif@brenwick.example", {("vocabulary", "leak")}),
        ("phone 415-555-0134", {("presidio", "flag")}),
    ],
)
def test_a_real_name_is_caught_among_our_words(tmp_path, text, hits):
    write(tmp_path, ON_A_PAGE, text)
    assert weights(tmp_path) == hits


def test_a_table_may_hold_whole_phrases_and_display_names_but_not_our_loose_words(tmp_path):
    parquet(
        tmp_path, ["Abgrenzung für Office rent", "Paid GROUPE BRENWICK for toner, March 2024 (773-204)", "rent abzug"]
    )
    found = scanned(tmp_path)
    assert [finding.value for finding in found.hits] == ["rent abzug"]
    assert {"‖Office rent‖", "Paid ‖ for toner, March ¦ (¦)"} <= set(found.strings["rest"])


def test_a_template_that_fits_part_of_another_phrase_leaves_no_scrap(tmp_path):
    parquet(tmp_path, ["Abgrenzung für toner. Kitchen and yard are in safe"])
    assert [words_of(rest) for rest in scanned(tmp_path).strings["rest"] if "toner" in rest] == [["toner"]]


@pytest.mark.parametrize("text", ["Rechnung", "Brenwick"])
def test_a_scan_without_the_wording_knows_none_of_it(tmp_path, text):
    parquet(tmp_path, [text])
    assert [finding.value for finding in findings(tmp_path)] == [text]


def test_a_coinable_word_is_taken_if_it_is_an_original_or_in_a_name_or_holds_a_long_one():
    known = pl.concat([shop_originals(), originals.declared(["Ostbury Hall", "Halvmoor"])])
    coinable = {"brenwick", "tävish", "ostbury", "halvmoorton", "tavishton", "office"}
    assert originals.matching(coinable, known, WORDS) == {"tävish", "ostbury", "halvmoorton", "office"}
    assert originals.matching({"brenwick"}, originals.declared([]), Words()) == set()
