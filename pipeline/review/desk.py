"""Runs the review desk: serves each reviewer, and does the slow work (scan, sign, rebuild) one job at a time."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from werkzeug.serving import WSGIRequestHandler, make_server

from books.problems import BadInput
from leak_audit.review.desk import HOST, create_app
from leak_audit.review.signoff import Judgement
from pipeline.registers.request import stored_request
from pipeline.registers.review_log import ReviewLog, person
from pipeline.review.reviewer_session import DeskPage, Job, ReviewerSession, problems
from pipeline.review.reviewing import (
    ScansFail,
    abandon,
    current_queue,
    finish,
    open_queue,
    reviewable_digest,
    signatures,
)
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress, suggest

_WORK = {"finish": "Checking your answers", "again": "Scanning the tranche", "rebuild": "Building the tranche again"}
_WHY_REBUILT = "The words that were reported are taken out first. That takes about as long as the last build did."


class _Silent(WSGIRequestHandler):
    def log(self, *args: object) -> None:
        """A logged request would show the link's secret."""


class ReviewDesk:
    def __init__(self, workspace: Workspace, tranche: str, reviewers: Sequence[str]) -> None:
        self._workspace, self._tranche, self._log = workspace, tranche, ReviewLog(workspace)
        self._jobs = SimpleQueue[tuple[ReviewerSession, Job] | None]()
        self.sessions = {
            secrets.token_urlsafe(24): ReviewerSession(workspace, tranche, name, self._ask) for name in reviewers
        }
        for session in self.sessions.values():
            self._ask(session, "again")

    @property
    def seats(self) -> dict[str, ReviewerSession]:
        """The name that `sessions` was released under."""
        return self.sessions

    @contextmanager
    def serving(self, port: int) -> Iterator[dict[str, str]]:
        """Yields each reviewer's link."""
        try:
            server = make_server(HOST, port, create_app(self.sessions), threaded=True, request_handler=_Silent)
        except SystemExit:  # Werkzeug's answer to a port that it cannot have.
            raise BadInput(f"Port {port} cannot be used. Name another with --port, or leave that out.") from None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                session.reviewer: f"http://{HOST}:{server.port}/{secret}/" for secret, session in self.sessions.items()
            }
        finally:
            server.shutdown()

    def work(self) -> None:
        """Until `close`. A build wants the main thread, where Ctrl-C reaches it."""
        work: dict[Job, Callable[[ReviewerSession], None]] = {
            "finish": self._finish,
            "again": self._open,
            "rebuild": self._rebuild,
        }
        while asked := self._next():
            session, job = asked
            with self._workspace.locked(), self._reporting(session):
                work[job](session)

    def close(self) -> None:
        self._jobs.put(None)

    def _next(self) -> tuple[ReviewerSession, Job] | None:
        """Wakes now and then: once Polars has its signal handler in place, Ctrl-C does not end an endless wait."""
        while True:
            with suppress(Empty):
                return self._jobs.get(timeout=0.2)

    def _ask(self, session: ReviewerSession, job: Job) -> None:
        session.page = DeskPage("working", _WORK[job])
        self._jobs.put((session, job))

    @contextmanager
    def _reporting(self, session: ReviewerSession) -> Iterator[None]:
        try:
            yield
        except ScansFail as error:
            session.page = DeskPage("refused", "The scans find leaks", str(error), problems=problems(self._workspace))
        except (Refused, BadInput) as error:
            session.page = DeskPage("refused", "The review cannot go on", str(error))
        except Exception as error:  # noqa: BLE001 - its text may quote the books
            session.page = DeskPage("refused", "Something failed", self._workspace.keep_failure(error))

    def _open(self, session: ReviewerSession, notice: str = "") -> None:
        signed = signatures(self._log, self._tranche, reviewable_digest(self._workspace, self._tranche))
        is_open = self._log.queue_file(self._tranche, session.reviewer).exists()
        if not is_open and any(person(signature.reviewer) == person(session.reviewer) for signature in signed):
            session.page = self._signed("You have signed this content already.")
        else:
            session.open(open_queue(self._workspace, self._tranche, session.reviewer))
            session.page = DeskPage("reading", notice=notice)

    def _finish(self, session: ReviewerSession) -> None:
        queue = current_queue(self._workspace, self._tranche, session.reviewer)
        judgement = finish(self._workspace, self._tranche, queue, "desk")
        if judgement.leaks:
            self._rebuild(session, _voided(judgement))
        elif judgement.missed_decoys:
            session.page = DeskPage("void", "Not signed", _voided(judgement))
        else:
            restored = any(self._log.decisions()[-1].restored.values())
            later = " The words that you restored will show from the next build on." if restored else ""
            session.page = self._signed(f"You caught all {judgement.decoys} invented leaks, and found no other.{later}")
            progress.info("%s has signed off on %s", session.reviewer, self._tranche)

    def _signed(self, message: str) -> DeskPage:
        if waiting := self._log.objection(self._tranche):
            following = f"It cannot be released yet: {waiting}."
        else:
            following = f"It can now be released: {suggest(self._workspace, 'release', self._tranche)}"
        return DeskPage("signed", "Signed", f"{message}\n{following}\nYou are done, and can close this page.")

    def _rebuild(self, asker: ReviewerSession, voided: str = "") -> None:
        """Every open attempt ends, since each is at content that is about to go."""
        from pipeline.orchestration.direct import run_build  # Dagster is slow to load, and few reviews need it.

        for session in self.sessions.values():
            session.page = DeskPage("working", _WORK["rebuild"], _WHY_REBUILT)
        with self._reporting(asker):
            for queue in self._log.open_queues(self._tranche):
                abandon(self._log, self._tranche, queue)
            built = run_build(self._workspace, self._tranche, stored_request(self._workspace, self._tranche))
            if built.status != "pending":
                causes = "\n".join(built.why_unfinished)
                asker.page = DeskPage("refused", "The build failed", causes, problems=problems(self._workspace))
        failed = asker.page if asker.page.phase == "refused" else None
        for session in self.sessions.values():
            notice = "The tranche was built again, without the reported words."
            more = voided if voided and session is asker else "You will see what changed, among a few other items."
            with self._reporting(session):
                if failed:
                    session.page = failed
                else:
                    self._open(session, f"{notice} {more}")


def _voided(judgement: Judgement) -> str:
    missed = f"You cleared {judgement.missed_decoys} of the {judgement.decoys} invented leaks"
    return f"{missed}, so that review does not count." if judgement.missed_decoys else ""
