"""The review desk, in a real browser and by keyboard."""

import contextlib
import json
import re
import signal
import subprocess
import sys
import threading

import polars as pl
import pytest
from playwright.sync_api import expect

from leak_audit.known.inert import BARRIER
from leak_audit.review.desk import create_app
from leak_audit.review.queue import Queue
from leak_audit.scanning.document_canaries import WRITTEN, mail
from pipeline.registers.review_log import ReviewLog
from pipeline.review.desk import ReviewDesk
from pipeline.review.reviewing import open_queue
from pipeline.scans.fixed_text import fixed_text
from pipeline.scans.scanning import scan_folder
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored, write_stored
from tests.conftest import TRANCHE
from tests.leak_audit.documents import ON_A_PAGE, write
from tests.leak_audit.ocr.test_ocr import screen, written
from tests.leak_audit.scans import MODEL_FOLDER, needs_model
from tests.ledgers import SHOP, needs
from tests.pipeline.review.keyboard import press
from tranches.manifest import write_manifest


@contextlib.contextmanager
def desk(tieout, *reviewers):
    opened = ReviewDesk(Workspace(tieout.home), TRANCHE, reviewers or ["script"])
    worker = threading.Thread(target=opened.work)
    worker.start()
    try:
        with opened.serving(0) as links:
            yield list(links.values())
    finally:
        opened.close()
        worker.join()


def queue_file(tieout, reviewer="script"):
    return ReviewLog(Workspace(tieout.home)).queue_file(TRANCHE, reviewer)


def read(page, tieout, keys=lambda item: None, reviewer="script", most=None):
    """A scripted review. It knows the decoys from the workspace's private copy of the queue."""
    press(page)
    if page.is_visible("#welcome"):
        press(page, "Enter")
    queue = read_stored(queue_file(tieout, reviewer), Queue)
    marked = ReviewLog(Workspace(tieout.home)).verdicts(queue)
    for item in [item for item in queue.items if item.item_id not in marked][:most]:
        assert item.picture or page.text_content("#text") == item.text
        press(page, *(keys(item) or (["l", "Enter"] if item.reason == "decoy" else ["c"])))


@pytest.mark.slow
@needs("chromium")
def test_a_review_survives_a_restart_and_is_signed_only_with_the_risk_accepted(built, page):
    command = [sys.executable, "-c", "import sys; from pipeline.cli import main; sys.exit(main())", "review", TRANCHE]
    with subprocess.Popen(
        [*command, "--reviewer", "script", "--no-browser", "--home", built.home],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            page.goto(old := re.search(r"http://\S+", process.stderr.readline())[0])
            read(page, built, most=3)
            expect(page.locator("#last")).to_contain_text("You just")
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), old.split("/")[-2] in process.stderr.read()) == (0, False)
        finally:
            process.kill()
    press(page, "c")
    expect(page.locator("#error")).to_contain_text("closed")

    with desk(built) as (link,):
        page.goto(link)
        expect(page.locator("#pace")).to_have_text(re.compile(r"3 of \d+ read · about \d+ min left"))
        press(page, "ArrowLeft")
        expect(page.locator("#verdict")).to_contain_text("You said")
        press(page, "ArrowRight")
        read(page, built)
        expect(page.locator("#risk")).to_contain_text("pseudonymised, not anonymous")
        expect(page.locator("#reported button")).to_have_count(5)
        page.locator("#reported button").first.click()
        expect(page.locator("#verdict")).to_have_text("You said: leak")
        press(page, "l", "Enter")
        press(page, "Enter")
        expect(page.locator("#error")).to_contain_text("accept the risk")
        press(page, "a", "Enter")
        expect(page.locator("#headline")).to_have_text("Signed")
        page.keyboard.press("Enter")
        expect(page.locator("body")).to_contain_text("Signed off: 1 of 1")
    built("release", TRANCHE)


@pytest.mark.slow
@needs("chromium")
def test_a_leak_is_rebuilt_away_and_a_restored_word_comes_back(tieout, page, caplog):
    tieout.add(SHOP.replace("Rent for February", "Rent for the xylophone"))
    tieout.build()

    def keys(item):
        if item.reason != "decoy" and item.text == "Invoice for catering":
            return ["l", "3", "Enter"]
        return ["r", "1", "Enter", "c"] if item.reason != "decoy" and item.text.startswith("Rent for the") else None

    with desk(tieout, "script", "second script") as (link, second):
        page.goto(link)
        read(page, tieout, keys)
        expect(page.locator("#restored button")).to_contain_text("→ xylophone")
        page.click("#restored button")
        press(page, "r")
        expect(page.locator("#words button").first).to_have_attribute("aria-pressed", "true")
        press(page, "Enter", "c")
        press(page, "a", "Enter")
        expect(page.locator("#notice")).to_contain_text("built again")
        memos = set(pl.read_parquet(tieout.candidate / "tasks/*/ledger/journal.parquet")["memo"].drop_nulls())
        assert "Rent for the xylophone" in memos and not any("catering" in memo for memo in memos)
        new = [item.text for item in read_stored(queue_file(tieout), Queue).items if item.reason == "new_word"]
        assert sorted(text[:17] for text in new) == ["Invoice for TEXT_", "Rent for the xylo"]
        read(page, tieout)
        press(page, "a", "Enter")
        expect(page.locator("#headline")).to_have_text("Signed")

        page.goto(second)
        read(page, tieout, lambda item: ["c"], "second script")
        press(page, "a", "Enter")
        expect(page.locator("#message")).to_contain_text("does not count")
    assert link.split("/")[-2] not in caplog.text
    assert "review desk" in (tieout.home / "reveals.jsonl").read_text()
    assert json.loads((tieout.home / "review" / TRANCHE / "audit.json").read_text())["leaks_reported"] == 1


@pytest.mark.slow
@needs("chromium")
@needs("tesseract")
def test_text_stays_text_and_a_screenshot_is_shown(built, page):
    written(screen(), "Oddleif Brandvig").resize((1280, 800)).save(built.candidate / "000.png")
    write_manifest(built.candidate, TRANCHE, "pending")
    built("review", TRANCHE, "--reviewer", "script", "--export", built.folder / "queue.csv")
    queue, markup = read_stored(queue_file(built), Queue), "<img src=x onerror=\"document.title='run'\"><b>rent</b>"
    queue.items = [next(i for i in queue.items if i.picture), queue.items[-1].model_copy(update={"text": markup})]
    write_stored(queue_file(built), queue)
    with desk(built) as (link,):
        page.goto(link)
        press(page, "Enter")
        expect(page.locator("#text")).to_contain_text("Oddleif")
        expect(page.locator("#why")).to_have_text("Flagged by a scan")
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 1280)
        for width, height in ((1280, 720), (390, 800)):
            page.set_viewport_size({"width": width, "height": height})
            for part in ("#picture", "#clear", "#leak", "#zoom"):
                expect(page.locator(part)).to_be_in_viewport(ratio=1)
            press(page, "z")
            assert page.locator("#picture").bounding_box()["width"] >= 1280
            page.locator("#frame").evaluate("frame => frame.scrollTo(9999, 9999)")
            expect(page.locator("#clear")).to_be_in_viewport(ratio=1)
            press(page, "z")
        press(page, "l", *"Vnatrell", "Enter")
        expect(page.locator("#error")).to_contain_text("Mend their spelling")
        page.fill("#typed", "Vantrell")
        press(page, "Enter", "l")
        assert (page.text_content("#text"), page.locator("#reading b, #text img").count()) == (markup, 0)
    assert [v.leak_text for v in ReviewLog(Workspace(built.home)).verdicts(queue).values()] == ["Vantrell"]


@pytest.mark.slow
@needs("chromium")
@needs("tesseract")
def test_a_documents_pages_are_shown_with_their_invented_names(built, page):
    def attach(message, text):
        message.set_content(f"<b>rent</b> for {text}")
        message.add_attachment(ON_A_PAGE[1](f"{text} Ltd"), "application", "pdf", filename="12345.pdf")

    write(built.candidate, mail(attach), "Brenwick")
    write_manifest(built.candidate, TRANCHE, "pending")
    built("review", TRANCHE, "--reviewer", "script", "--export", built.folder / "queue.csv")
    queue = read_stored(queue_file(built), Queue)
    queue.items = [item for item in queue.items if item.picture]
    write_stored(queue_file(built), queue)
    with desk(built) as (link,):
        page.goto(link)
        press(page, "Enter")
        expect(page.locator("#text")).to_have_text("Read the whole document.")
        expect(page.locator("#coined")).to_contain_text("Invented names here: Brenwick.")
        expect(page.locator(".paper")).to_have_text("<b>rent</b> for Brenwick")
        expect(page.locator(".paper .coined")).to_have_text("Brenwick")
        expect(page.locator("#pages img")).to_have_js_property("naturalWidth", 953)
    assert queue.coverage.canaries == 7 + len(WRITTEN)


def decoys_first(tieout, reviewer="script", keep=lambda item: True):
    """Opens a short queue: its decoys, and then the real items that are wanted."""
    queue = open_queue(Workspace(tieout.home), TRANCHE, reviewer)
    real = [item for item in queue.items if item.reason != "decoy" and keep(item)]
    queue.items = [item for item in queue.items if item.reason == "decoy"] + real
    write_stored(queue_file(tieout, reviewer), queue)
    return queue


def is_catering(item):
    return item.text == "Invoice for catering"


def report(item):
    return ["l", "Enter"]


@pytest.mark.slow
@needs("chromium")
def test_a_double_click_answers_once_and_the_instructions_and_every_report_can_be_seen(built, page):
    queue = decoys_first(built)
    with desk(built) as (link,):
        page.goto(link)
        press(page, "Enter")
        page.dblclick("#clear", delay=150)
        press(page, "?")
        assert len(ReviewLog(Workspace(built.home)).verdicts(queue)) == 1
        expect(page.locator("#welcome")).to_contain_text("Restore")
        press(page, "Enter")
        expect(page.locator("#text")).to_have_text(queue.items[1].text)
        read(page, built, lambda item: report(item) if item in queue.items[:8] else None)
        expect(page.locator("#reported button")).to_have_count(7)
        for button in page.locator("#reported button").all():
            expect(button).to_be_in_viewport(ratio=1)


@pytest.mark.slow
@needs("chromium")
def test_a_report_of_tieouts_own_words_is_refused_before_anything_is_recorded(built, page):
    queue = decoys_first(built, keep=is_catering)
    queue.items[-1] = queue.items[-1].model_copy(update={"text": "Party 1", "rest": "Party 1"})
    write_stored(queue_file(built), queue)
    with desk(built) as (link,):
        page.goto(link)
        read(page, built, report)
        press(page, "a", "Enter")
        expect(page.locator("#error")).to_contain_text("you reported in “Party 1”")
        page.locator("#reported button").last.click()
        press(page, "c", "a", "Enter")
        expect(page.locator("#headline")).to_have_text("Signed")
    assert ReviewLog(Workspace(built.home)).reported() == []
    left = fixed_text(Workspace(built.home)).rest(pl.Series(["Party 1", "Party hire"]))
    assert left.to_list() == [BARRIER, "Party hire"]


@pytest.mark.slow
@needs("chromium")
def test_a_leak_in_a_released_tranche_stops_its_delivery_until_it_is_taken_back(released, page):
    audit, to = released.home / "review" / TRANCHE / "audit.html", released.folder / "lab"
    with (released.home / "settings.toml").open("a") as settings:
        settings.write(f'[customers.lab]\nto = "{to}"\n')
    decoys_first(released, "second script", is_catering)
    with desk(released, "second script") as (link,):
        page.goto(link)
        expect(page.locator("#released")).to_contain_text("is released already")
        read(page, released, report, "second script")
        press(page, "a", "Enter")
        expect(page.locator("#message")).to_contain_text(f"tieout recall {TRANCHE}")
        expect(page.locator("#rebuild")).to_be_hidden()
        assert "tieout recall" in released("deliver", TRANCHE, "--to", "lab", expect=1).err
        assert "Void:" in audit.read_text() and not to.exists()
        assert "Only whoever" in released("review", TRANCHE, "--reviewer", "script", "--take-back", expect=2).err
        press(page, "t")
        expect(page.locator("#notice")).to_have_text("The report is taken back.")
    assert "Signed off:" in audit.read_text()
    released("deliver", TRANCHE, "--to", "lab")


@pytest.mark.slow
@needs("chromium")
def test_a_sign_off_says_that_it_is_void_on_its_open_page_and_in_its_report(built, page):
    built.review()
    with desk(built) as (link,):
        page.goto(link)
        expect(page.locator("#headline")).to_have_text("Signed")
        built.review(lambda text: "leak" if "catering" in text else "clear", reviewer="second script", expect=1)
        expect(page.locator("#headline")).to_have_text("Void")
        assert page.request.get(f"{link}audit.json").json()["complete"] is False
        page.goto(f"{link}audit.html")
        expect(page.locator("body")).to_contain_text("Void: a leak has been reported")


@pytest.mark.slow
@needs("chromium")
def test_a_reported_item_that_a_rebuild_leaves_unchanged_is_not_called_removed(built, page):
    queue = decoys_first(built, keep=is_catering)
    queue.items[-1] = queue.items[-1].model_copy(update={"rest": "Rent for February"})  # So other words are reported.
    write_stored(queue_file(built), queue)
    with desk(built) as (link,):
        page.goto(link)
        read(page, built, report)
        press(page, "a", "Enter")
        expect(page.locator("#notice")).to_contain_text("did not change, and come back: 1.")
    built.review()
    assert ReviewLog(Workspace(built.home)).sign_off(TRANCHE).leaks_reported == 0


@pytest.mark.slow
@needs("chromium")
@needs_model
def test_flagged_text_and_a_models_hint_are_shown_with_their_causes(built, page, monkeypatch):
    monkeypatch.setenv("TIEOUT_NER_MODEL", MODEL_FOLDER)
    built.add(SHOP.replace("Orsolt Estates", "Clean Kitchen"))
    built.edit("words = []", 'words = ["national council"]')
    (built.candidate / "note.md").write_text("a clean kitchen\nPayment to the National Research Council for training\n")
    write_manifest(built.candidate, TRANCHE, "pending")
    found = scan_folder(Workspace(built.home), built.candidate)
    causes = {finding.value: finding.cause for finding in (found.flags[0], found.hints[0])}
    decoys_first(built, keep=lambda item: item.text in causes)

    def keys(item):
        if item.reason != "decoy":
            expect(page.locator("#why")).to_have_text("Flagged by a scan")
            expect(page.locator("#causes")).to_contain_text(causes.pop(item.text))

    with desk(built) as (link,):
        page.goto(link)
        read(page, built, keys)
    assert causes == {}


@pytest.fixture
def client(built):
    opened = ReviewDesk(Workspace(built.home), TRANCHE, ["script", "second script"])
    opened.close()
    opened.work()
    return create_app(opened.sessions).test_client(), *opened.sessions


def test_only_the_secret_link_on_this_site_can_read_or_answer(built, client):
    client, secret, other = client
    state = client.get(f"/{secret}/state")
    assert "decoy" not in state.text and "frame-ancestors 'none'" in state.headers["Content-Security-Policy"]
    assert client.get(f"/{other}/state").json["reviewer"] == "second script"
    assert [client.get(path).status_code for path in ("/", f"/{secret[:-1]}/", "/é/state")] == [404] * 3
    assert client.get(f"/{secret}/state", headers={"Host": "other.test"}).status_code == 400

    def post(origin="http://localhost", link=secret, **action):
        body = {"action": "clear", "item_id": state.json["items"][0]["item_id"], **action}
        return client.post(f"/{link}/actions", json=body, headers={"Origin": origin} if origin else {}).status_code

    assert [post(origin) for origin in ("http://other.test", "http://localhost:81", "null", None)] == [403] * 4
    assert post(link=other) == 409
    assert [post(action=name) for name in ("sign", "finish", "rebuild")] == [400, 400, 409]
    assert [post(action="restore", words=["vantrell"]), post(action="leak", leak_text="zzz")] == [400, 400]
    assert post(leak_text="x" * 100_000) == 413
    assert not (built.home / "review" / "decisions.jsonl").exists()
    assert post() == 200


def test_every_item_and_decoy_stands_in_its_delivered_context(client):
    client, secret, _ = client
    for item in client.get(f"/{secret}/state").json["items"]:
        context = client.get(f"/{secret}/items/{item['item_id']}").json
        assert context["rows"][context["row"]][context["column"]] == item["text"]


def test_the_desk_shows_the_values_behind_a_failed_scan(built):
    (built.candidate / "note.md").write_text("Vantrell")
    write_manifest(built.candidate, TRANCHE, "pending")
    opened = ReviewDesk(Workspace(built.home), TRANCHE, ["script"])
    opened.close()
    opened.work()
    state = next(iter(opened.sessions.values())).state()
    assert (state["phase"], state["problems"][0][2], state["items"]) == ("refused", "Vantrell", [])
