import datetime
import itertools
import json
import re
from random import Random

import polars as pl
import pytest

from books.problems import BadInput
from books.vocabulary import vocabulary, words_of
from leak_audit.known.coined import Coined
from leak_audit.known.inert import BARRIER, mask_all
from leak_audit.review.audit_report import audit_report
from leak_audit.review.length import bundled, sample_size
from leak_audit.review.queue import Coverage, Draw, Item, Past, Queue, real_items, with_decoys
from leak_audit.review.sheet import read_sheet, render_sheet
from leak_audit.review.signoff import Signature, SignOff, judge, leak_rate_bound
from leak_audit.review.verdicts import Verdict
from leak_audit.scanning.report import Finding, Report

TOKEN = "PARTY_0123456789abcdef"
TERMS = sorted(word for word in vocabulary().terms if word.isalpha())
PAIRS = [" ".join(pair) for pair in itertools.combinations(TERMS[:40], 2)]
COUNTS = dict.fromkeys(["files", "strings", "pictures", "leaks", "flags"], 1)


def coverage(population=1000, sampled=299):
    return Coverage(layers=["vocabulary"], counts=COUNTS, population=population, sampled=sampled)


def queue_of(strings, flags=(), seed=1, language="en", pictures=(), **past):
    hits = [f if isinstance(f, Finding) else Finding("x", "f", "p", "why", "flag", f, "f") for f in flags]
    frame = pl.DataFrame({"value": strings, "rest": mask_all(strings), "path": "f"})
    draw = Draw(b"salt", {path: path for path in pictures})
    items, population = real_items(Report([], COUNTS, hits, frame), Past(**past), draw)
    items = with_decoys(items, [language], vocabulary().may_stay, Random(seed))
    names = {"attempt": "1", "digest": "digest", "reviewer": "script", "risk": "risk", "operators": []}
    return Queue(**names, coverage=coverage(population), items=items)


def texts(queue, *reasons):
    return [item.text for item in queue.items if item.reason in reasons]


def test_the_queue_holds_every_flag_then_every_new_word_then_a_sample():
    queue = queue_of([*TERMS, "clean kitchen"], flags=["clean kitchen"], words=set(TERMS[:300]))
    assert {*TERMS[300:], "clean kitchen"} <= set(texts(queue, "flag", "new_word"))
    assert (sum(item.sampled for item in queue.items), texts(queue, "flag")) == (299, ["clean kitchen"])
    assert not set(texts(queue, "new_word")) & set(TERMS[:300])
    assert [reason for reason, _ in itertools.groupby(i.shown_as for i in queue.items)] == [
        "flag",
        "new_word",
        "sample",
    ]


def test_what_looks_most_like_a_name_comes_first():
    strings = ["office rent", f"Paid Clean Kitchen {TOKEN}", "Office Supplies"]
    assert texts(queue_of(strings), "new_word") == [strings[1], strings[2], strings[0]]


def test_a_later_tranche_brings_only_new_words_and_its_sample():
    queue = queue_of([*PAIRS, "zoo"], words=set(TERMS))
    assert texts(queue, "new_word") == ["zoo"]
    assert {item.text for item in queue.items if item.reason != "decoy" and not item.sampled} <= {"zoo"}


def test_a_rebuild_brings_back_only_what_changed_among_a_few_others():
    first = [item for item in queue_of(PAIRS).items if item.reason != "decoy"]
    again = queue_of([*PAIRS, "zoo"], words=set(TERMS), keys={item.key for item in first})
    assert (texts(again, "new_word"), len(again.items)) == (["zoo"], 25)


def test_strings_that_differ_only_in_tokens_are_read_once_and_bare_tokens_never():
    queue = queue_of([f"Rent {TOKEN}", f"Rent {TOKEN[:-1]}0", TOKEN, "2024-01-01", f"{TOKEN} 14.03"])
    assert sorted(texts(queue, "new_word", "sample")) == [f"{TOKEN} 14.03", f"Rent {TOKEN[:-1]}0"]


def test_a_sample_of_pictures_is_read_and_each_flagged_one_once():
    flags = [Finding("x", "f", "p", "why", "flag", text, "7.png", in_picture=True) for text in ("Odd", "Leif")]
    pictures = [
        item for item in queue_of(["Rent"], flags, pictures=[f"{n}.png" for n in range(90)]).items if item.picture
    ]
    assert (pictures[0].text, pictures[0].flagged, pictures[0].reason) == ("7.png", ["Odd", "Leif"], "flag")
    assert len({item.text for item in pictures}) == len(pictures) in (20, 21)


def test_with_documents_the_sample_gives_way_to_keep_a_first_review_within_300_items():
    frame, documents = pl.DataFrame({"value": PAIRS, "rest": PAIRS, "path": "f"}), [f"{n}.pdf" for n in range(90)]
    report, draw = Report([], COUNTS, [], frame, [], documents), Draw(b"salt", {path: path for path in documents})
    items, _ = real_items(report, Past(), draw, sample_size(report, draw))
    assert len(with_decoys(items, ["en"], vocabulary().may_stay, Random(1))) == 300
    assert {word for item in items for word in words_of(item.rest)} == set(words_of(" ".join(TERMS[:40])))
    assert (sum(item.picture for item in items), sample_size(Report([], COUNTS, [], frame), draw)) == (20, 299)


def test_new_words_that_do_not_fit_share_items_and_none_is_left_out():
    frame = pl.DataFrame({"value": TERMS[:400], "rest": TERMS[:400], "path": "f"})
    report, draw = Report([], COUNTS, [], frame, [], ["a.pdf"]), Draw(b"salt")
    items = bundled(real_items(report, Past(), draw, sample_size(report, draw))[0])
    assert (len(items), sum(item.sampled for item in items)) == (289, 59)
    assert sorted(line for item in items for line in item.text.split("\n")) == TERMS[:400]


def test_a_decoy_has_the_shape_of_a_display_name_and_is_not_listed_as_one():
    host = Item(text="Rent BRENWICK Supplies Ltd", reason="sample", path="a.parquet")
    on_a_page = Item(text="Office rent", reason="sample", path="a.pdf")
    items = with_decoys([host, on_a_page], ["en"], vocabulary().may_stay, Random(1), Coined(frozenset({"brenwick"})))
    decoys = [item for item in items if item.reason == "decoy"]
    assert [bool(re.fullmatch("Rent [A-Z]+ Supplies Ltd", d.text)) and d.display_names for d in decoys] == [[]] * 5
    sheet = render_sheet(queue_of(["Rent"]).model_copy(update={"items": items}))
    assert "Rent BRENWICK Supplies Ltd,,,,,,Brenwick\n" in sheet


@pytest.mark.parametrize("language", ["en", "de", "fr", "nl", "sv", "no"])
def test_decoys_are_real_strings_with_a_name_in_them_and_are_fresh_each_time(language):
    first, second = (texts(queue_of([f"Lunch with {TOKEN}"], seed=seed, language=language), "decoy") for seed in (1, 2))
    assert len(first) == 5 and not set(first) & set(second)
    assert all(
        text.startswith("Lunch with ") and len(set(words_of(text)) - vocabulary().anywhere) > 1 for text in first
    )


@pytest.mark.parametrize(("wrong", "missed", "leaks"), [(None, 0, 0), ("decoy", 1, 0), ("new_word", 0, 1)])
def test_one_missed_decoy_or_one_leak_means_no_signature(wrong, missed, leaks):
    items = queue_of(["Rent", "Travel"]).items
    slip = next((item for item in items if item.reason == wrong), None)
    judgement = judge([Verdict(item, (item.reason == "decoy") != (item is slip)) for item in items])
    assert (judgement.signs, judgement.missed_decoys, len(judgement.leaks)) == (wrong is None, missed, leaks)
    assert len(judgement.cleared) == (0 if missed else 2 - leaks)


def test_the_bound_counts_leaks_that_the_sample_held():
    assert [leak_rate_bound(coverage(), found) for found in (0, 1, 2, 299)] == [0.01, 0.0158, 0.021, 1]
    assert leak_rate_bound(coverage(40, 40), 1) == 0


def test_a_sign_off_is_for_its_content_alone_and_its_report_shows_names_as_text():
    now = datetime.datetime(2026, 12, 1, tzinfo=datetime.UTC)
    signature = Signature(
        reviewer="<b>", signed_at=now, way="file", risk_accepted="risk", read={"flag": 2}, decoys=5, voided_attempts=0
    )
    sign_off = SignOff(
        tranche="t",
        digest="digest",
        coverage=coverage(),
        leaks_reported=0,
        leak_rate_bound=0.01,
        signatures=[signature],
    ).sealed(b"secret")
    assert sign_off.covers("digest", b"secret")
    assert not sign_off.covers("other", b"secret") and not sign_off.covers("digest", b"other")
    assert not sign_off.model_copy(update={"signatures": [signature] * 2}).covers("digest", b"secret")
    report = audit_report(sign_off, 2)
    assert all(text in report["audit.html"] for text in ("&lt;b&gt;", "1.00%", "Not yet signed off", "5 of 5"))
    assert json.loads(report["audit.json"])["complete"] is False


def test_a_leak_becomes_the_words_named_or_all_that_came_from_the_books():
    text = f"Memo: Lunch at clean kitchen, {TOKEN}. Paid"
    item = Item(text=text, rest=f"{BARRIER}Lunch at clean kitchen, {BARRIER}. Paid", reason="sample")
    assert Verdict(item, True, "clean kitchen\npaid").phrases() == ["clean kitchen", ". Paid"]
    assert Verdict(item, True).phrases() == ["Lunch at clean kitchen,", ". Paid"]
    assert Verdict(item, True, "Memo: Lunch at clean kitchen").phrases() == ["Lunch at clean kitchen,"]
    assert "needs the words" in Verdict(Item(text="a.png", reason="sample", picture=True), True).fault()


def test_the_sheet_shows_no_reason_and_no_formula():
    sheet = render_sheet(queue_of(["=rent", "@tax"]))
    assert ",'=rent,," in sheet and ",=" not in sheet and ",@" not in sheet and "decoy" not in sheet


def test_verdicts_are_read_however_a_spreadsheet_saved_them(tmp_path):
    queue = queue_of(["Rent"])
    rows = [f" LEAK ;{item.item_id}" for item in reversed(queue.items)]
    (tmp_path / "q.csv").write_bytes("\r\n".join(["My review", "Verdict;Item ID", ";", *rows]).encode("utf-16"))
    assert [verdict.is_leak for verdict in read_sheet(tmp_path / "q.csv", queue)] == [True] * 6


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda lines: lines[:-1], "1 of the queue's 6 items are missing"),
        (lambda lines: [*lines, lines[-1]], "line 8, column item_id: this item is listed twice"),
        (lambda lines: [*lines, "item-0,x,clear,"], "not in the open queue"),
        (lambda lines: [line.replace("Rent,clear", "Rent,") for line in lines], "must be clear or leak"),
        (lambda lines: [line.replace("Rent,clear,", "Rent,leak,other") for line in lines], "not in the item's text"),
        (lambda lines: lines[1:], "no header"),
    ],
)
def test_an_incomplete_sheet_is_refused(tmp_path, edit, cause):
    queue = queue_of(["Rent"])
    (tmp_path / "q.csv").write_text("\n".join(edit(render_sheet(queue).replace(",,", ",clear,").splitlines())))
    with pytest.raises(BadInput, match=cause):
        read_sheet(tmp_path / "q.csv", queue)
