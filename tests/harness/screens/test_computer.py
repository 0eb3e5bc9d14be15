import io

import pytest
from flask import Flask, redirect, request
from PIL import Image

from harness.environment import Environment
from harness.screens.computer import Computer
from harness.screens.driver.actions import Click
from harness.screens.driver.server import serving
from harness.screens.office.look import Look
from harness.screens.scripting.pointer import Pointer
from tests.harness.closes import PARTY, PAYABLE, SUPPLIES, write_folder


@pytest.fixture
def computer(browser, tmp_path):
    environment = Environment(write_folder(tmp_path))
    environment.reset()
    with Computer(environment, browser=browser, screenshots=False) as opened:
        yield opened


def test_the_tools_work_the_page(computer):
    screen = Pointer(computer)
    screen.do("key", key="Tab")
    assert screen.tree.find("textbox", "User name").state == {"value": "preparer", "focused": True}
    screen.do("key", key="ctrl+a")
    screen.do("type", text="Preparer")
    assert screen.tree.find("textbox", "User name").state["value"] == "Preparer"
    screen.do("key", key="Return")
    screen.do("navigate", path="/ledger/journal")
    screen.click("combobox", "Account")
    screen.click("option", SUPPLIES)
    assert screen.tree.find("combobox", "Account").state["value"] == SUPPLIES
    screen.at("select", "combobox", "Account", option=PAYABLE.lower())
    screen.click("button", "Apply")
    assert (bool(screen.tree.find("cell", PAYABLE)), screen.tree.find("cell", SUPPLIES)) == (True, None)
    screen.do("back")
    assert screen.tree.find("cell", SUPPLIES)

    screen.do("navigate", path="/ledger/new-entry")
    computer.step("click", dict(zip("xy", screen.tree.find("button", "Submit entry").centre, strict=True)))
    assert screen.tree.find("alert", "The entry has no lines.")
    screen.click("link", "Mail")
    screen.do("back")
    screen.fill("Account 1", PAYABLE)
    screen.do("type", text=f"\t{PARTY}\t45.10\t\t{SUPPLIES}\t\t\t45.10")
    screen.at("double_click", "button", "Submit entry")
    assert (screen.tree.name, len(computer.environment.state.entries)) == ("Receipt", 1)
    screen.do("finish")
    assert computer.step("back") == ("The episode is over.", b"")


def test_what_cannot_be_done_is_explained_and_changes_nothing(computer):
    before = computer.sight
    for tool, arguments, message in [
        ("drag", {}, "no such tool"),
        ("click", {"x": 5}, "y: Field required"),
        ("click", [5, 5], "click takes x, y"),
        ("click", {"x": 5000, "y": 5}, "outside the window"),
        ("fill", {"x": 1, "y": 1, "text": "a"}, "no text field"),
        ("select", {"x": 1, "y": 1, "option": "a"}, "no drop-down list"),
        ("key", {"key": "Shift+Nothing"}, "no key"),
        ("navigate", {"path": "http://other.test/"}, "Only the back office"),
        ("navigate", {"path": "http://office.test.other.test/"}, "Only the back office"),
        ("navigate", {"path": "about:blank"}, "Only the back office"),
        ("back", {}, "no earlier page"),
    ]:
        assert message in computer.step(tool, arguments)[0]
    computer.step("screenshot")
    assert (computer.sight, computer.error) == (before, None)


def test_the_browser_reaches_no_other_server_and_boxes_are_in_screenshot_pixels(browser):
    other, application, reached = Flask("other"), Flask("application"), []
    other.before_request(lambda: reached.append(request.path) or "reached")
    with serving(other) as address:
        page = f"""<img src="{address}/image"><a href="/away" style="position: fixed; left: 60px; top: 80px;
            width: 50px; height: 900px; background: #000">Away</a><h1 style="margin-top: 400px">Below</h1>Loose"""
        application.add_url_rule("/", "page", lambda: page)
        application.add_url_rule("/away", "away", lambda: redirect(f"{address}/page"))
        with browser.window(application, Look("tabs", "blue", (300, 200), 10)) as window:
            sight = window.look()
            window.do(Click(x=70, y=150))
            assert window.look(False).tree.name == "404 Not Found"
    assert reached == []
    assert (sight.tree.at(70, 150).box, sight.tree.find("heading")) == ((60, 80, 50, 120), None)
    assert sight.tree.find("text", "Loose")
    image = Image.open(io.BytesIO(sight.png))
    greys = [image.convert("L").getpixel((x, 150)) > 128 for x in (59, 60, 109, 110)]
    assert (image.size, image.info, greys) == ((300, 200), {}, [True, False, False, True])
