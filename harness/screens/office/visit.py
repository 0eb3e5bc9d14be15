"""One preparer's visit to the back office: its environment, its look, and how forms reach the tools."""

import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps

import polars as pl
from flask import g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from harness.close.controls import RIGHTS
from harness.close.workbench import PAGES as PROSE_FILES
from harness.environment import Environment
from harness.schema.state import Role
from harness.schema.task import Terms
from harness.screens.office import amounts
from harness.screens.office.amounts import BadField
from harness.screens.office.look import Look
from harness.screens.office.menu import BILLING, PAGES, SYSTEMS
from harness.tools.tool import Json

ENVIRON_KEY = "tieout.visit"
ROLE: Role = "preparer"
# A tool's refusal names other tools. On screen it names the pages that call them.
_PAGE_OF_TOOL = {
    "submit_findings": "the Findings page",
    "update_checklist": "the Checklist page",
    "request_approval": "an approval",
    "reverse_journal_entry": "a withdrawal",
    "get_close_status": "the Approvals page",
}


@dataclass(frozen=True)
class _Sent:
    """A form, and how it was answered."""

    form: object = None
    following: str = ""
    again: str | None = None  # The form's page with what was typed, if it is to be shown again.


class Visit:
    def __init__(self, environment: Environment, look: Look) -> None:
        self.environment, self.look = environment, look
        self.terms = Terms(**environment.tables["close"].row(0, named=True))
        self.lock = threading.Lock()
        self.signed_in = False
        self.received = False  # Whether the next page confirms a request.
        self.late_seen = 0
        self.forms_taken = 0
        self.last_sent = _Sent()
        self.held: dict[str, str | None] = {}  # By path, a page that waits for its redirect.
        self._address = ""

    @property
    def tables(self) -> Mapping[str, pl.DataFrame]:
        return self.environment.tables

    def text_of(self, name: str) -> str:
        return (self.environment.folder / PROSE_FILES[name]).read_text("utf-8")

    def turn_to(self, address: str) -> None:
        """Opening another page takes one logical step, as a tool that reads does."""
        if address != self._address:
            self._address = address
            self.environment.step("read_document", {"document_id": "task.md"})

    def call(self, tool: str, **arguments: object) -> Json:
        reply = self.environment.step(tool, arguments)
        if reply.error is None:
            return reply.result or {}
        error = re.sub(rf" {tool} takes .*", "", reply.error)
        error = re.sub(r"(?<=out of balance by )-?[0-9]+", lambda cents: self.shown(int(cents[0])), error)
        raise BadField("", re.sub("|".join(_PAGE_OF_TOOL), lambda name: _PAGE_OF_TOOL[name[0]], error))

    def shown(self, cents: int) -> str:
        return amounts.shown(cents, self.terms.minor_units)

    def typed(self, text: str, field: str) -> int:
        return amounts.typed(text, self.terms.minor_units, field)


def visit() -> Visit:
    current: Visit = request.environ[ENVIRON_KEY]
    return current


def page(template: str, title: str | None = None, under: str | None = None, **values: object) -> str:
    """Renders a page in the frame. `under` is the menu's page that it belongs to, if it is not one itself."""
    current, state = visit(), visit().environment.state
    here = PAGES.get(under or request.path)
    systems = (*SYSTEMS, BILLING) if "claims" in current.tables else SYSTEMS
    system = next((system for system in systems if here in system.pages), None)
    frame = {
        "title": title or (here.title if here else ""),
        "look": current.look,
        "terms": current.terms,
        "state": state,
        "role": ROLE,
        "rights": RIGHTS[ROLE],
        "systems": systems,
        "system": system,
        "here": here,
        "forms_taken": current.forms_taken,
        "received": current.received,
        "arrived": len(state.late) > current.late_seen,
        "problem": g.get("problem"),
    }
    current.received, current.late_seen = False, len(state.late)
    return render_template(template, **frame, **values)


def takes(submit: Callable[..., str | None]) -> Callable[[Callable[..., str]], Callable[..., ResponseReturnValue]]:
    """For a page with a form. `submit` acts on it, and gives the path to go on to, or None to show the form again.

    Every form is answered by a redirect, since a browser cannot go back to a page that answered one.
    """

    def decorate(show: Callable[..., str]) -> Callable[..., ResponseReturnValue]:
        @wraps(show)
        def view(**parts: str) -> ResponseReturnValue:
            current = visit()
            if request.method != "POST":
                held, current.held = current.held, {}
                return held.get(request.path) or show(**parts)
            # Every form carries the number of those before it, so the same form twice is a double click.
            if (form := (request.path, list(request.form.items(multi=True)))) != current.last_sent.form:
                current.forms_taken += 1
                try:
                    following = submit(**parts)
                except BadField as problem:
                    g.problem, following = problem, None
                current.last_sent = _Sent(form, following or request.full_path, None if following else show(**parts))
            sent = current.last_sent
            current.held, current.received = {request.path: sent.again}, sent.again is None
            return redirect(sent.following, 303)

        return view

    return decorate


def entered(field: str) -> str:
    return request.form.get(field, "").strip()


def required(field: str, message: str) -> str:
    if not entered(field):
        raise BadField(field, message)
    return entered(field)


def record_ids(text: str) -> list[str]:
    """However they are separated."""
    return re.findall(r"\w+", text.upper())


def form_rows(field: str, least: int) -> int:
    """How many lines a form has: those that were sent, and more if it asked for them."""
    sent = sum(name.startswith(f"{field}-") for name in request.form)
    return max(least, sent + least * (entered("do") == "add"))
