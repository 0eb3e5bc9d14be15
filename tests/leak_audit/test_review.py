import datetime
import itertools
from random import Random

import pytest

from books.problems import BadInput
from books.vocabulary import vocabulary, words_of
from leak_audit.queue import Item, make_queue
from leak_audit.scan import Finding, Report
from leak_audit.sheet import Verdict, read_sheet, render_sheet
from leak_audit.signoff import judge, leaked_phrases

TOKEN = "PARTY_0123456789abcdef"
NOW = datetime.datetime(2026, 12, 1, tzinfo=datetime.UTC)
TERMS = sorted(vocabulary().terms)


def queue_of(strings, flags=(), cleared=(), seed=1):
    report = Report(["vocabulary"], 1, strings, [Finding("x", "f", "p", "c", False, text) for text in flags])
    return make_queue(report, "digest", "script", cleared, (), Random(seed))


def texts(queue, *reasons):
    return [item.text for item in queue.items if item.reason in reasons]


def careful(queue):
    return [Verdict(item, item.reason == "decoy", "") for item in queue.items]


def test_the_queue_holds_every_flag_every_new_word_and_a_sample():
    queue = queue_of([*TERMS, "clean kitchen"], flags=["clean kitchen"], cleared=TERMS[:300])
    read = texts(queue, "flag", "new_word", "sample")
    assert {*TERMS[300:], "clean kitchen"} <= set(read)
    assert (queue.sampled, texts(queue, "flag")) == (299, ["clean kitchen"])
    assert not set(texts(queue, "new_word")) & set(TERMS[:300])


def test_strings_that_differ_only_in_tokens_are_read_once_and_bare_tokens_never():
    queue = queue_of([f"Rent {TOKEN}", f"Rent {TOKEN[:-1]}0", TOKEN, "2024-01-01"])
    assert len(texts(queue, "sample")) == queue.population == 1


def test_decoys_are_real_strings_with_a_name_in_them_and_are_fresh_each_time():
    first, second = (texts(queue_of([f"Lunch with {TOKEN}"], seed=seed), "decoy") for seed in (1, 2))
    assert len(first) == 5 and not set(first) & set(second)
    assert all(text.startswith("Lunch with ") and set(words_of(text)) - vocabulary().anywhere for text in first)


def test_a_careful_review_is_signed_for_its_content_alone():
    queue = queue_of([" ".join(pair) for pair in itertools.combinations(TERMS[:30], 2)])
    sign_off = judge(queue, careful(queue), b"secret", NOW).sign_off
    assert sign_off.leak_rate_bound == 0.01
    assert sign_off.covers("digest", b"secret")
    assert not sign_off.covers("other", b"secret") and not sign_off.covers("digest", b"other")
    assert not sign_off.model_copy(update={"digest": "other"}).covers("other", b"secret")


@pytest.mark.parametrize("reason", ["decoy", "sample"])
def test_one_missed_decoy_or_one_leak_means_no_sign_off(reason):
    queue = queue_of(["Rent"])
    wrong = next(item for item in queue.items if item.reason == reason)
    verdicts = [Verdict(v.item, v.is_leak != (v.item is wrong), "") for v in careful(queue)]
    judgement = judge(queue, verdicts, b"secret", NOW)
    assert (judgement.sign_off, judgement.missed_decoys + len(judgement.leaks)) == (None, 1)


def test_a_leak_becomes_the_words_named_or_all_between_the_tokens():
    item = Item(item_id="1", text=f"Lunch at clean kitchen, {TOKEN}. Paid", reason="sample")
    assert leaked_phrases(Verdict(item, True, "clean kitchen")) == ["clean kitchen"]
    assert leaked_phrases(Verdict(item, True, "")) == ["Lunch at clean kitchen,", ". Paid"]


def test_the_sheet_shows_no_reason_and_no_formula():
    sheet = render_sheet(queue_of(["=rent"]))
    assert ",'=rent,," in sheet and ",=" not in sheet and "decoy" not in sheet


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


def test_numbers_left_beside_a_token_are_read():
    assert texts(queue_of([f"{TOKEN} 14.03"]), "sample") == [f"{TOKEN} 14.03"]
