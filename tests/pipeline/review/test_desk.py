"""The review desk, in a real browser and by keyboard."""

import contextlib
import json
import re
import shutil
import signal
import subprocess
import sys
import threading

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from leak_audit.review.desk import create_app
from leak_audit.review.queue import Queue
from leak_audit.scanning.document_canaries import WRITTEN, mail
from pipeline.registers.review_log import ReviewLog
from pipeline.review.desk import ReviewDesk
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored, write_stored
from tests.conftest import TRANCHE
from tests.leak_audit.documents import ON_A_PAGE, write
from tests.leak_audit.ocr.test_ocr import screen, written
from tests.ledgers import SHOP, needs
from tranches.manifest import write_manifest

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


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


def press(page, *keys):
    for key in keys:
        page.wait_for_selector("body[aria-busy=false]", timeout=90_000)
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]", timeout=90_000)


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
    written(screen(), "Oddleif Brandvig").save(built.candidate / "000.png")
    write_manifest(built.candidate, TRANCHE, "pending")
    built("review", TRANCHE, "--reviewer", "script", "--export", built.folder / "queue.csv")
    queue, markup = read_stored(queue_file(built), Queue), "<img src=x onerror=\"document.title='run'\"><b>rent</b>"
    queue.items = [next(i for i in queue.items if i.picture), queue.items[-1].model_copy(update={"text": markup})]
    write_stored(queue_file(built), queue)
    with desk(built) as (link,):
        page.goto(link)
        press(page, "Enter")
        expect(page.locator("#text")).to_contain_text("Oddleif")
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 900)
        press(page, "l", *"Oddleif", "Enter", "l")
        assert (page.text_content("#text"), page.locator("#reading b, #text img").count()) == (markup, 0)
    assert [v.leak_text for v in ReviewLog(Workspace(built.home)).verdicts(queue).values()] == ["Oddleif"]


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
