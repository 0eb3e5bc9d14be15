"""A real Chromium, confined to one application, and driven by pixel coordinates."""

import base64
import io
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar
from wsgiref.types import WSGIApplication

from PIL import Image
from playwright.sync_api import Error, sync_playwright

from harness.schema.results import HarnessError
from harness.screens.driver import actions
from harness.screens.driver.actions import Gesture, Impossible
from harness.screens.driver.chromium import find_chromium
from harness.screens.driver.server import serving
from harness.screens.driver.tree import Sight, Tree, visible_tree
from harness.screens.office.app import HOST
from harness.screens.office.look import Look

ORIGIN = f"http://{HOST}"
SETTLE_SECONDS = 60
FLAGS = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    *("--no-first-run", "--disable-gpu"),
    # The same page then always gives the same pixels, in few colours.
    *("--disable-lcd-text", "--disable-partial-raster", "--disable-skia-runtime-opts", "--disable-smooth-scrolling"),
)
_SCRIPTS = {path.stem: path.read_text("utf-8") for path in (Path(__file__).parent / "scripts").glob("*.js")}
_NOT_ENTERED = {
    "no field": "There is no text field at that point.",
    "no list": "There is no drop-down list at that point.",
    "no option": "The list has no option with that label. Click it to see its options.",
}
_KEYS = {"\t": "Tab", "\n": "Enter"}
# Models that learnt on a desktop name keys as xdotool does.
_KEY_NAMES = {name.lower(): name for name in ("Alt", "Control", "Shift", "Enter", "Tab", "Escape", "Backspace")}
_KEY_NAMES |= {"ctrl": "Control", "return": "Enter", "esc": "Escape", "page_down": "PageDown", "page_up": "PageUp"}
_KEY_NAMES |= {way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")}
_INSERTED_FROM = 12  # characters; a longer run goes in at once, which these pages do not tell from keys
_PASTED_FROM = 2000  # characters; in a longer text, tabs and line breaks are text too

T = TypeVar("T")


class Browser:
    """Playwright must be called from one thread, and never from an event loop's, so it has a thread of its own."""

    def __init__(self) -> None:
        program = find_chromium()
        self._thread = ThreadPoolExecutor(1, "browser")
        self._playwright = self._thread.submit(lambda: sync_playwright().start()).result()
        try:
            launch = self._playwright.chromium.launch
            shown = ["--hide-scrollbars"]  # An agent needs them, to know that a page goes on.
            self.chromium = self.run(lambda: launch(executable_path=program, args=FLAGS, ignore_default_args=shown))
        except HarnessError:
            self._stop()
            raise

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        self._thread.submit(self._playwright.stop).result()
        self._thread.shutdown()

    def run(self, work: Callable[[], T]) -> T:
        try:
            return self._thread.submit(work).result()
        except Error as error:
            raise HarnessError(f"The browser failed: {error.message.splitlines()[0]}") from None

    @contextmanager
    def window(self, app: WSGIApplication, look: Look) -> Iterator["Window"]:
        """A fresh profile, on the application's first page."""
        with ExitStack() as stack:
            address = stack.enter_context(serving(app))
            window = self.run(lambda: Window(self, address, look))
            stack.callback(self.run, window.page.context.close)
            yield window


class Window:
    """The application's server is the browser's only proxy, and serves only `HOST`. So nothing else can be reached."""

    def __init__(self, browser: Browser, server: str, look: Look) -> None:
        self._browser, self.size, self._palette = browser, look.window, Image.new("P", (1, 1))
        self._palette.putpalette(look.palette)
        context = browser.chromium.new_context(
            proxy={"server": server, "bypass": "<-loopback>"},
            viewport={"width": self.size[0], "height": self.size[1]},
            locale="en-US",
            timezone_id="UTC",
            accept_downloads=False,
            service_workers="block",
        )
        context.add_init_script(_SCRIPTS["watch"])
        self.page = context.new_page()
        context.on("page", lambda other: other.close())  # Control+Enter on a link opens a tab that nobody would see.
        self._devtools = context.new_cdp_session(self.page)
        self.page.goto(ORIGIN)
        self._devtools.send("Page.resetNavigationHistory")
        self._settled = self._settle(0)

    def look(self, screenshot: bool = True) -> Sight:
        """Pages change only on input, so the two captures show the same moment."""
        return self._browser.run(lambda: Sight(self._tree(), self._screenshot() if screenshot else None))

    def do(self, gesture: Gesture) -> None:
        """Returns once the page has come to rest."""
        if isinstance(gesture, actions.Pointed) and (gesture.x >= self.size[0] or gesture.y >= self.size[1]):
            raise Impossible(f"That point is outside the window, which is {self.size[0]} by {self.size[1]} pixels.")
        self._browser.run(lambda: self._do(gesture))

    def _do(self, gesture: Gesture) -> None:
        page = self.page
        match gesture:
            case actions.Click(x=x, y=y):
                page.mouse.click(x, y)
            case actions.DoubleClick(x=x, y=y):
                page.mouse.dblclick(x, y)
            case actions.Type(text=text):
                self._type(text.replace("\r\n", "\n"))
            case actions.Key(key=key):
                self._press(key)
            case actions.Scroll(x=x, y=y, down=down, right=right):
                page.mouse.move(x, y)
                page.mouse.wheel(right, down)
            case actions.Select() | actions.Fill():
                if (outcome := page.evaluate(_SCRIPTS["enter"], gesture.model_dump())) != "done":
                    raise Impossible(_NOT_ENTERED[outcome])
            case actions.Navigate(path=path):
                if not path.removeprefix(ORIGIN).startswith("/"):
                    raise Impossible("Only the back office can be opened. Give a path that starts with a slash.")
                page.goto(ORIGIN + path.removeprefix(ORIGIN))
            case actions.Back():
                if self._devtools.send("Page.getNavigationHistory")["currentIndex"] == 0:
                    raise Impossible("There is no earlier page.")
                page.go_back()
        # Scrolling, also by key, reaches the page a frame or two late.
        self._settled = self._settle(3 if isinstance(gesture, actions.Scroll | actions.Key | actions.Type) else 0)

    def _type(self, text: str) -> None:
        keyboard = self.page.keyboard
        for part in filter(None, re.split(r"([\t\n])", text)) if len(text) <= _PASTED_FROM else [text]:
            if part in _KEYS:
                keyboard.press(_KEYS[part])
                self._settle(0)
            elif len(part) < _INSERTED_FROM:
                keyboard.type(part)
            else:
                keyboard.insert_text(part)

    def _press(self, chord: str) -> None:
        try:
            self.page.keyboard.press("+".join(_KEY_NAMES.get(key.lower(), key) for key in chord.split("+")))
        except Error as error:
            if "Unknown key" not in error.message:
                raise
            for modifier in ("Alt", "Control", "Meta", "Shift"):  # The chord's first keys are still down.
                self.page.keyboard.up(modifier)
            raise Impossible("That is no key. Keys are named as Enter, Tab, ArrowDown and Control+a are.") from None

    def _settle(self, frames: int) -> Any:
        deadline = time.monotonic() + SETTLE_SECONDS
        while time.monotonic() < deadline:
            try:
                if settled := self.page.evaluate(_SCRIPTS["settle"], frames):
                    return settled
            except Error as error:
                if "navigat" not in error.message:  # Else the page left while it was being asked.
                    raise
        raise HarnessError(f"The page did not come to rest within {SETTLE_SECONDS} seconds.")

    def _tree(self) -> Tree:
        title, address, focus = (self._settled[part] for part in ("title", "address", "focus"))
        path = address.removeprefix(ORIGIN).partition("?")[0]
        return visible_tree(self.page.aria_snapshot_json(boxes=True), title, path, self.size, focus and tuple(focus))

    def _screenshot(self) -> bytes:
        """Without metadata. A fixed palette makes it small, and gives a region that did not change the same pixels."""
        taken = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        image: Image.Image = Image.open(io.BytesIO(base64.b64decode(taken["data"])))
        image = image.convert("RGB")
        if not self._settled["pictures"]:  # A document's ink and shading are evidence, and are in no theme's palette.
            image = image.quantize(palette=self._palette, dither=Image.Dither.NONE)
        image.save(small := io.BytesIO(), "PNG", icc_profile=None)
        return small.getvalue()
