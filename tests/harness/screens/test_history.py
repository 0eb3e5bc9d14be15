"""Back, reload and sending again, in a browser that keeps its back/forward cache as a person's does."""

import contextlib
import json
import shutil
import time

import pytest
from werkzeug.test import Client

from harness.schema.results import HarnessError
from harness.screens.driver.browser import FLAGS
from harness.screens.driver.chromium import find_chromium
from harness.screens.driver.server import serving
from harness.screens.office.app import back_office
from tests.harness.closes import PARTY, PAYABLE, PROOF, SUPPLIES, Agent, fix, write_folder
from tests.harness.screens.clerk import LOOK, opened
from tests.linked import linked_folder

pytestmark = pytest.mark.slow
ENTRY = {"memo": "Twice", "account-1": PAYABLE, "party-1": PARTY, "debit-1": "45.10"}
ENTRY |= {"account-2": SUPPLIES, "credit-2": "45.10"}
FORMS = {  # The page, the button, and what is typed or ticked.
    "entry": ("/ledger/new-entry", "Submit entry", ENTRY),
    "approval": ("/records/ADJ1", "Request approval", {}),
    "reversal": ("/records/ADJ1", "Withdraw entry", {"reason": "Wrong month"}),
    "match": ("/bank/reconcile", "Match selected", {"B00001": True, "V00004": True}),
    "batch": ("/bank/batch", "Submit batch", {"matches": "B00001 V00004"}),
    "removal": ("/bank/reconciliation", "Remove selected", {"V00003": True}),
    "escalation": ("/close/escalations", "Escalate", {"record": PROOF, "reason": "Unclear"}),
    "findings": ("/close/findings", "Submit findings", {"record-1": "V00004", "figure": "1.00"}),
    "checklist": ("/close/checklist", "Mark as done", {"bank": True, "note": "Agreed"}),
    "closing": ("/close/checklist", "Close the period", {}),
    "claim": ("/billing/correct", "Save claim", {"record": "K00001", "units": "1", "reason": "Too many"}),
}


class Tab:
    """Playwright loses a page that comes back from the cache, so this speaks to Chromium itself."""

    def __init__(self, browser, devtools):
        self._send = lambda method, **given: browser.run(lambda: devtools.send(method, given))

    def ask(self, script):
        reply = self._send("Runtime.evaluate", expression=script, returnByValue=True, userGesture=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def leave(self, script):
        """Returns once another page is shown."""
        self.ask(
            f"window.left = true; addEventListener('pageshow', e => {{ left = false; cached = e.persisted }}); {script}"
        )
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            with contextlib.suppress(HarnessError):
                if self.ask("!window.left && document.readyState == 'complete'"):
                    return
            time.sleep(0.03)
        pytest.fail(f"No page came after {script}")

    def open(self, address):
        self.leave(f"location.assign({json.dumps(address)})")

    def click(self, text):
        self.leave(
            f"[...document.querySelectorAll('button, a')].find(b => b.textContent == {json.dumps(text)}).click()"
        )

    def fill(self, fields):
        for name, value in fields.items():
            self.ask(f"{self._field(name, value)}.{'click' if value is True else 'focus'}()")
            if value is not True:
                self._send("Input.insertText", text=value)

    def held(self, fields):
        return {n: self.ask(f"{self._field(n, v)}.{'checked' if v is True else 'value'}") for n, v in fields.items()}

    def texts(self, selector):
        return self.ask(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def _field(self, name, value):
        return f"""document.querySelector('[{"type=checkbox][value" if value is True else "name"}="{name}"]')"""


@pytest.fixture(scope="module")
def tab(browser):
    options = {
        "executable_path": shutil.which("chromium") or find_chromium(),  # The headless shell has no such cache.
        "args": [*FLAGS, "--enable-features=CacheControlNoStoreEnterBackForwardCache"],
        "ignore_default_args": ["--disable-back-forward-cache"],
    }
    chromium = browser.run(lambda: browser.chromium.browser_type.launch(**options))
    page = browser.run(chromium.new_page)
    yield Tab(browser, browser.run(lambda: page.context.new_cdp_session(page)))
    browser.run(chromium.close)


@contextlib.contextmanager
def signed_in(tab, environment):
    with serving(office := back_office(environment, LOOK)) as address:
        tab.open(address)
        tab.click("Sign in")
        yield office


@pytest.mark.parametrize("form", FORMS)
def test_a_form_keeps_its_draft_and_works_once(tab, tmp_path, form):
    path, button, fields = FORMS[form]
    linked_folder(tmp_path, "wrong_units") if form == "claim" else write_folder(tmp_path)
    agent = Agent(tmp_path)
    if form in ("approval", "reversal"):
        agent("propose_journal_entry", **fix())
    elif form == "removal":
        agent("update_reconciliation", outstanding=["V00003"])
    elif form == "closing":
        agent.report()
    with signed_in(tab, environment := agent.environment) as office:
        tab.open(path)
        tab.fill(fields)
        filled = tab.ask("navigation.currentEntry.key")
        tab.open("/close/terms")
        tab.open(path)
        tab.leave("location.reload()")
        assert tab.held(fields) == fields
        before = environment.state.log
        tab.click(button)
        assert (tab.texts("[role=alert]"), environment.state.log != before) == ([], True)
        sent = environment.state.log
        tab.leave("location.reload()")
        tab.leave(f"navigation.traverseTo('{filled}')")  # Back, to the page on which it was first filled in.
        assert tab.ask("window.cached") and tab.held(fields) == fields
        other = {"seen": "", "do": "discard"}  # Any other form, so that this is no double click.
        Client(office).post("/bank/batch" if form != "batch" else "/bank/reconcile", data=other)
        tab.click(button)
        assert "sent already" in tab.texts("[role=alert]")[0]
        assert environment.state.log == sent


def test_ticks_stay_through_paging_and_sorting_and_are_added_up(tab, tmp_path):
    with signed_in(tab, environment := opened(write_folder(tmp_path))):
        tab.open("/bank/reconcile")
        tab.fill({"B00001": True})
        tab.click("Amount")
        assert tab.held({"B00001": True}) == {"B00001": True}
        assert tab.texts(".sums dd") == ["1", "-850.00", "0.00", "-850.00"]
        tab.open("/bank/reconcile?q=V00004")
        tab.fill({"V00004": True})
        assert tab.texts(".sums dd") == ["2", "-850.00", "-850.00", "0.00"]
        tab.click("Match selected")
        assert [(each.bank_lines, each.vouchers) for each in environment.state.matches] == [(["B00001"], ["V00004"])]
        assert tab.texts(".sums dd")[0] == "0"


def test_an_account_is_picked_and_the_entry_is_added_up_and_kept_while_away(tab, tmp_path):
    with signed_in(tab, opened(write_folder(tmp_path))):
        tab.open("/ledger/new-entry")
        tab.fill({"debit-1": "1,000.5", "credit-2": "45", "account-1": "supplies exp"})
        assert tab.texts("[role=option]") == [SUPPLIES]
        tab.ask("document.querySelector('[role=option]').click()")
        tab.click("Accounts")
        tab.click("New entry")
        assert tab.held({"account-1": ""}) == {"account-1": SUPPLIES}
        assert tab.texts("[data-sum]") == ["1,000.50", "45.00", "955.50"]
