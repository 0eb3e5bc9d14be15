"""Runs the review desk: serves each reviewer, and does the slow work (scan, sign, rebuild) one job at a time."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue

from books.problems import BadInput
from leak_audit.review.desk import create_app
from leak_audit.review.signoff import Judgement
from pipeline.registers.releases import releases
from pipeline.registers.request import stored_request
from pipeline.registers.review_log import ReviewLog, person
from pipeline.review.reviewer_session import DeskPage, Job, ReviewerSession, problems
from pipeline.review.reviewing import (
    LeakStands,
    ScansFail,
    abandon,
    after_signing,
    current_queue,
    finish,
    open_queue,
    reviewable_digest,
    signatures,
    take_back,
)
from pipeline.review.serving import serving
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress

_WORK = {
    "finish": "Checking your answers",
    "again": "Scanning the tranche",
    "rebuild": "Building the tranche again",
    "take_back": "Taking the report back",
}
_WHY_REBUILT = "The words that were reported are taken out first. That takes about as long as the last build did."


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
        with serving(create_app(self.sessions), port) as address:
            yield {session.reviewer: f"{address}/{secret}/" for secret, session in self.sessions.items()}

    def work(self) -> None:
        """Until `close`. A build wants the main thread, where Ctrl-C reaches it."""
        work: dict[Job, Callable[[ReviewerSession], None]] = {
            "finish": self._finish,
            "again": self._open,
            "rebuild": self._rebuild,
            "take_back": self._take_back,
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
        except LeakStands as error:
            is_theirs = bool(self._log.reported_in(error.digest, session.reviewer))
            session.page = DeskPage("refused", "A leak is reported", str(error), can_take_back=is_theirs)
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
        if judgement.leaks and self._tranche in releases(self._workspace):
            raise LeakStands(self._workspace, self._tranche, queue.digest)
        if judgement.leaks:
            self._rebuild(session, _voided(judgement))
        elif judgement.missed_decoys:
            session.page = DeskPage("void", "Not signed", _voided(judgement))
        else:
            restored = any(self._log.decisions()[-1].restored.values())
            later = " The words that you restored will show from the next build on." if restored else ""
            session.page = self._signed(f"You caught all {judgement.decoys} invented leaks, and found no other.{later}")
            progress.info("%s has signed off on %s", session.reviewer, self._tranche)

    def _take_back(self, session: ReviewerSession) -> None:
        take_back(self._workspace, self._tranche, session.reviewer)
        self._open(session, "The report is taken back.")

    def _signed(self, message: str) -> DeskPage:
        following = after_signing(self._workspace, self._tranche)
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
            more = voided if voided and session is asker else "You will see what changed, among a few other items."
            with self._reporting(session):
                if failed:
                    session.page = failed
                else:
                    self._open(session, f"The tranche was built again. {more}")
                    self._warn_of_unchanged(session)

    def _warn_of_unchanged(self, session: ReviewerSession) -> None:
        """Other words than the leak's may have been reported."""
        reported = {key for d in self._log.decisions() if d.tranche == self._tranche for key in d.leaks}
        items = session.queue.items if session.queue and session.page.phase == "reading" else []
        if unchanged := sum(item.key in reported for item in items):
            warning = f"Reported items that did not change, and come back: {unchanged}."
            session.page = replace(session.page, notice=f"{session.page.notice} {warning}")


def _voided(judgement: Judgement) -> str:
    missed = f"You cleared {judgement.missed_decoys} of the {judgement.decoys} invented leaks"
    return f"{missed}, so that review does not count." if judgement.missed_decoys else ""
