"""A review of a candidate: hand out the queue, and take the verdicts back."""

import datetime
from pathlib import Path
from random import SystemRandom

from books.problems import BadInput
from books.vocabulary import words_of
from leak_audit.fixed import mask
from leak_audit.queue import Queue, make_queue
from leak_audit.sheet import read_sheet
from leak_audit.signoff import Judgement, judge, leaked_phrases
from pipeline.fixed_text import fixed_text
from pipeline.review_log import Decision, ReviewLog
from pipeline.scanning import scan_folder
from pipeline.workspace import Refused, Workspace, progress, read_stored, write_stored
from tranches.release import damage
from tranches.writer import content_digest


def existing_candidate(workspace: Workspace, tranche: str) -> Path:
    if not (candidate := workspace.candidate(tranche)).is_dir():
        raise BadInput(f"There is no candidate {tranche} in {workspace.home}. Run `tieout build --tranche {tranche}`.")
    return candidate


def _reviewable_digest(workspace: Workspace, tranche: str) -> str:
    candidate = existing_candidate(workspace, tranche)
    if cause := damage(candidate):
        raise Refused(f"{tranche} cannot be reviewed: {cause}.")
    digest = content_digest(candidate)
    if ReviewLog(workspace).has_leak(digest):
        raise Refused(f"A leak was reported in {tranche}. Run `tieout build` again, which replaces it.")
    return digest


def open_queue(workspace: Workspace, tranche: str, reviewer: str) -> Queue:
    """An attempt stays the same until its verdicts are in, or comparing two exports would show the decoys."""
    log, digest = ReviewLog(workspace), _reviewable_digest(workspace, tranche)
    queue = read_stored(log.queue_file(tranche, reviewer), Queue)
    if queue and queue.digest == digest:
        return queue
    progress.info("Scanning %s", tranche)
    report = scan_folder(workspace, workspace.candidate(tranche))
    if report.leaks:
        raise Refused(f"The scans find {len(report.leaks)} leaks in {tranche}. Run `tieout build` again.")
    fixed = fixed_text(workspace)
    cleared = {word for text in log.cleared() for word in words_of(mask(text))}
    own_words = set(words_of(" ".join(fixed.lines | fixed.strings)))
    queue = make_queue(report, digest, reviewer, cleared, own_words, SystemRandom())
    write_stored(log.queue_file(tranche, reviewer), queue)
    return queue


def take_verdicts(workspace: Workspace, tranche: str, reviewer: str, sheet: Path) -> Judgement:
    """Ends the attempt, whatever its result. The next one has new ids and decoys."""
    log, digest = ReviewLog(workspace), _reviewable_digest(workspace, tranche)
    queue = read_stored(log.queue_file(tranche, reviewer), Queue)
    if queue is None:
        raise Refused(f"This reviewer has no open queue for {tranche}; each takes one import. Start with --export.")
    if queue.digest != digest:
        raise Refused(f"{tranche} has changed since this queue was exported. Start again with --export.")
    verdicts = read_sheet(sheet, queue)
    now = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    judgement = judge(queue, verdicts, log.secret, now)
    log.record(
        Decision(
            at=now,
            reviewer=reviewer,
            tranche=tranche,
            digest=digest,
            missed_decoys=judgement.missed_decoys,
            signed=judgement.sign_off is not None,
            cleared=[v.item.text for v in verdicts if not v.is_leak and v.item.reason != "decoy"],
            reported=[phrase for verdict in judgement.leaks for phrase in leaked_phrases(verdict)],
        )
    )
    log.queue_file(tranche, reviewer).unlink()
    if judgement.sign_off:
        write_stored(log.sign_off_file(tranche), judgement.sign_off)
    return judgement
