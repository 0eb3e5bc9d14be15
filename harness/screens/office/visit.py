"""One preparer's visit to the back office: its environment, its look, and how forms reach the tools."""

import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps

import polars as pl
from flask import g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from harness.close.controls import RIGHTS
from harness.environment import Environment
from harness.schema.state import Role
from harness.schema.tables import FAMILIES_WITH_FILES
from harness.schema.task import Terms
from harness.screens.office import amounts
from harness.screens.office.amounts import BadField
from harness.screens.office.look import Look
from harness.screens.office.menu import PAGES, systems_of
from harness.screens.office.prose import refusal_on_screen
from harness.tools.tool import Json

ENVIRON_KEY = "tieout.visit"
ROLE: Role = "preparer"
_STARTS_FROM = ("record", "copy")  # A link with one of these in its query fills a form in, which is then another draft.
Fields = MultiDict[str, str]


@dataclass(frozen=True)
class Notice:
    """What the page after a form says about it."""

    problem: BadField | None = None
    warning: str | None = None
    received: bool = False


@dataclass(frozen=True)
class _Sent:
    """A form, and how it was answered."""

    form: object = None
    following: str = ""
    notice: Notice = Notice()


class Visit:
    def __init__(self, environment: Environment, look: Look) -> None:
        self.environment, self.look = environment, look
        self.lock = threading.Lock()
        self.signed_in = False
        self.notice = Notice()
        self.late_seen = len(environment.state.late)
        self.first_step = environment.state.step  # Tells this visit's forms from those before it was resumed.
        self.forms_taken = 0
        self.last_sent = _Sent()
        self.carried_out: set[object] = set()
        self.spent: dict[str, int] = {}  # By path. A form that was shown when fewer had been taken is used up.
        self.drafts: dict[str, Fields] = {}  # What was typed into forms that were sent and not carried out.
        self._address = ""

    @property
    def tables(self) -> Mapping[str, pl.DataFrame]:
        return self.environment.tables

    @property
    def terms(self) -> Terms:
        """Of the month that is open."""
        return Terms(**self.tables["close"].row(0, named=True))

    @property
    def has_files(self) -> bool:
        return self.environment.family in FAMILIES_WITH_FILES

    def text_of(self, name: str) -> str:
        return self.environment.pages[name]

    def turn_to(self, address: str) -> None:
        """Opening another page takes one logical step, as a tool that reads does."""
        if address != self._address:
            self._address = address
            self.environment.step("read_document", {"document_id": "task.md"})

    def call(self, tool: str, **arguments: object) -> Json:
        reply = self.environment.step(tool, arguments)
        if reply.error is None:
            return reply.result or {}
        raise BadField("", refusal_on_screen(reply.error, self.shown))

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
    systems, notice = systems_of(current.tables), current.notice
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
        "has_files": current.has_files,
        "seen": f"{current.first_step}-{current.forms_taken}",
        "draft": draft(),
        "draft_name": f"{state.instance_id} {current.first_step} {current.spent.get(request.path, 0)} {_draft_name()}",
        "notice": notice,
        "arrived": len(state.late) > current.late_seen,
        "problem": g.get("problem") or notice.problem,
    }
    current.notice, current.late_seen = Notice(), len(state.late)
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
                g.draft = current.drafts.get(_draft_name())
                return show(**parts)
            # Every form carries the number of those before it, so the same form twice running is a double click.
            if (form := (request.path, *request.form.items(multi=True))) != current.last_sent.form:
                current.last_sent = _take(form, lambda: submit(**parts))
            current.notice = current.last_sent.notice
            return redirect(current.last_sent.following, 303)

        return view

    return decorate


def _take(form: object, submit: Callable[[], str | None]) -> _Sent:
    """A form is carried out once, however often a browser's history brings it back."""
    current, here = visit(), request.full_path
    current.forms_taken += 1
    if form in current.carried_out:
        return _Sent(form, here, Notice(BadField("", "This form was sent already. Nothing was done a second time.")))
    current.drafts[_draft_name()], discarded = MultiDict(request.form), entered("do") == "discard"
    try:
        if not discarded and _is_used_up():
            raise BadField("", "Nothing was done: this form was used before. Check it, and send it again if it is new.")
        following = here if discarded else submit()
    except BadField as problem:
        return _Sent(form, here, Notice(problem))
    if following is None:
        return _Sent(form, here)
    del current.drafts[_draft_name()]
    current.spent[request.path] = current.forms_taken
    current.carried_out.add(form)
    return _Sent(form, following, Notice(warning=g.get("warning"), received=not discarded))


def _is_used_up() -> bool:
    seen = re.fullmatch(rf"{visit().first_step}-([0-9]{{1,9}})", entered("seen"))
    return seen is None or int(seen[1]) < visit().spent.get(request.path, 0)


def _draft_name() -> str:
    return " ".join([request.path, *(request.args.get(name, "") for name in _STARTS_FROM)])


def draft() -> Fields:
    """What the page's form holds."""
    return MultiDict(request.form if request.method == "POST" else g.get("draft") or {})


def fill_in(fields: Mapping[str, str]) -> None:
    """What the page's form starts with, unless it has a draft."""
    g.draft = g.get("draft") or MultiDict(fields)


def warn(text: str) -> None:
    """In place of the receipt, for a form that was taken and did not do all that its sender may expect."""
    g.warning = text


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
    """How many lines a form has: those that it holds, and more if it asked for them."""
    held = draft()
    return max(least, sum(name.startswith(f"{field}-") for name in held) + least * (held.get("do") == "add"))
