"""A review of a candidate: hand out the queue, take the verdicts back, and sign."""

import hashlib
import secrets
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from random import SystemRandom
from typing import Any

from books.problems import BadInput
from books.vocabulary import words_of
from harness.tranche import read_records
from leak_audit.known.wording import Wording
from leak_audit.layers.ner import installed_model, model_name
from leak_audit.review.audit_report import audit_report, risk_statement
from leak_audit.review.length import bundled, sample_size
from leak_audit.review.queue import Coverage, Draw, Queue, real_items, with_decoys
from leak_audit.review.sheet import read_sheet
from leak_audit.review.signoff import Judgement, Signature, SignOff, Way, judge, leak_rate_bound
from pipeline.build.canaries import output_canaries
from pipeline.registers.contents import existing_candidate
from pipeline.registers.review_log import Decision, ItemAnswer, ReviewLog, person
from pipeline.scans.scanning import scan_outcome, scanner
from pipeline.workspace.atomic import write_private
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.stored import read_stored, write_stored
from tranches.assembly.writer import content_digest
from tranches.release import damage

_FEWEST_DECOYS_MET = 3


class ScansFail(Refused):
    """The values are in the private problems file."""


def reviewable_digest(workspace: Workspace, tranche: str) -> str:
    candidate = existing_candidate(workspace, tranche)
    if cause := damage(candidate):
        raise Refused(f"{tranche} cannot be reviewed: {cause}.")
    digest = content_digest(candidate)
    if ReviewLog(workspace).has_leak(digest):
        raise Refused(f"A leak was reported in {tranche}. Run `tieout build` again, which replaces it.")
    return digest


def entry(tranche: str, queue: Queue) -> dict[str, Any]:
    """What every line of the log says."""
    return {"tranche": tranche, **queue.model_dump(include={"reviewer", "digest", "attempt", "operators"})}


def open_queue(workspace: Workspace, tranche: str, reviewer: str) -> Queue:
    """An attempt stays the same until its verdicts are in, or comparing two exports would show the decoys."""
    log, digest = ReviewLog(workspace), reviewable_digest(workspace, tranche)
    for stale in log.open_queues(tranche):
        if stale.digest != digest:
            abandon(log, tranche, stale)
    queue = read_stored(log.queue_file(tranche, reviewer), Queue) or _new_queue(workspace, tranche, reviewer, digest)
    write_stored(log.queue_file(tranche, reviewer), queue)
    return queue


def abandon(log: ReviewLog, tranche: str, queue: Queue) -> None:
    """Ends an attempt at content that is replaced. Its leaks count, and so does the rest if it met enough decoys."""
    judgement = judge(list(log.verdicts(queue).values()))
    if judgement.decoys < _FEWEST_DECOYS_MET:
        judgement = replace(judgement, cleared=[])
    _end(log, tranche, queue, judgement, signed=False)


def _end(log: ReviewLog, tranche: str, queue: Queue, judgement: Judgement, *, signed: bool) -> Decision:
    cleared, restored = [verdict.item for verdict in judgement.cleared], defaultdict(set)
    latest = {step.item_id: step.restored for step in log.steps(queue) if step.action == "restore"}
    for token, words in (pair for chosen in latest.values() for pair in chosen.items()):
        restored[token].update(words)
    decision = Decision(
        **entry(tranche, queue),
        missed_decoys=judgement.missed_decoys,
        signed=signed,
        cleared=[text for item in cleared for text in (item.flagged if item.picture else [item.text])],
        words=sorted({word for item in cleared for word in words_of(item.rest)}),
        keys=[item.key for item in cleared],
        reported=[phrase for verdict in judgement.leaks for phrase in verdict.phrases()],
        leaks={verdict.item.key: verdict.item.sampled for verdict in judgement.leaks},
        restored={token: sorted(words) for token, words in restored.items()} if cleared else {},
    )
    log.record(decision)
    log.queue_file(tranche, queue.reviewer).unlink()
    return decision


def _new_queue(workspace: Workspace, tranche: str, reviewer: str, digest: str) -> Queue:
    progress.info("Scanning %s", tranche)
    scans, candidate = scanner(workspace), workspace.candidate(tranche)
    report = scans.scan(candidate, afresh=True)
    if report.leaks:
        raise ScansFail(f"The scans find {len(report.leaks)} leaks in {tranche}. Run `tieout build` again.")
    canaries, missed = output_canaries(scans, candidate, report)
    if missed:
        raise Refused(f"The scans cannot be trusted: {'; '.join(missed[:5])}.")

    shown, wording = [*report.pictures, *report.documents], scans.wording_of(candidate) or Wording()
    pictures = {path: hashlib.sha256((candidate / path).read_bytes()).hexdigest() for path in shown}
    draw = Draw(workspace.key.derive("sample", tranche), pictures)
    size = sample_size(report, draw)
    items, population = real_items(report, ReviewLog(workspace).past(tranche, reviewer), draw, size)
    items = bundled(items) if report.documents else items
    records, model = read_records(candidate / "graders"), installed_model()
    months = {(record.source.operator, record.source.period): record.exposure for record in records}
    operators = sorted({token for token, _ in months})
    languages = [operator.settings.language for operator in scans.operators if operator.token in operators] or ["en"]

    def is_innocent(word: str) -> bool:
        ours = (scans.words.own, wording.words, wording.coined.issued)
        return scans.words.may_stay(word) or any(word in words for words in ours)

    return Queue(
        attempt=secrets.token_hex(8),
        digest=digest,
        reviewer=reviewer,
        operators=operators,
        risk=risk_statement(sum(m.unique_vouchers for m in months.values()), sum(m.vouchers for m in months.values())),
        coverage=Coverage(
            layers=report.layers,
            counts=scan_outcome(report).counts,
            model=model_name(model) if model else None,
            canaries=canaries,
            population=population,
            sampled=min(size, population),
        ),
        items=with_decoys(items, languages, is_innocent, SystemRandom(), wording.coined),
    )


def current_queue(workspace: Workspace, tranche: str, reviewer: str) -> Queue:
    digest = reviewable_digest(workspace, tranche)
    queue = read_stored(ReviewLog(workspace).queue_file(tranche, reviewer), Queue)
    if queue is None:
        raise Refused(f"This reviewer has no open queue for {tranche}; each takes one import. Start with --export.")
    if queue.digest != digest:
        raise Refused(f"{tranche} has changed since this queue was opened. Start the review again.")
    return queue


def take_sheet(workspace: Workspace, tranche: str, reviewer: str, sheet: Path) -> Judgement:
    queue = current_queue(workspace, tranche, reviewer)
    steps = [
        ItemAnswer(
            **entry(tranche, queue),
            action="leak" if v.is_leak else "clear",
            item_id=v.item.item_id,
            leak_text=v.leak_text,
        )
        for v in read_sheet(sheet, queue)
    ]
    ReviewLog(workspace).record(*steps)
    return finish(workspace, tranche, queue, "file")


def finish(workspace: Workspace, tranche: str, queue: Queue, way: Way) -> Judgement:
    """Ends the attempt, whatever its result. The next one has new ids and decoys."""
    log = ReviewLog(workspace)
    verdicts = log.verdicts(queue)
    if left := len(queue.items) - len(verdicts):
        raise BadInput(f"{left:,} items have no verdict yet.")
    judgement = judge(list(verdicts.values()))
    decision = _end(log, tranche, queue, judgement, signed=judgement.signs)
    if judgement.signs:
        _sign(log, queue, judgement, decision, way)
    elif judgement.leaks:  # It would still say that the content is signed off.
        for suffix in (".html", ".json"):
            log.report_file(tranche).with_suffix(suffix).unlink(missing_ok=True)
    return judgement


def signatures(log: ReviewLog, tranche: str, digest: str) -> list[Signature]:
    earlier = read_stored(log.sign_off_file(tranche), SignOff)
    return earlier.signatures if earlier and earlier.covers(digest, log.secret) else []


def _sign(log: ReviewLog, queue: Queue, judgement: Judgement, decision: Decision, way: Way) -> None:
    tranche, signer = decision.tranche, person(queue.reviewer)
    history = [earlier for earlier in log.decisions() if earlier.tranche == tranche]
    leaks = {key: sampled for earlier in history for key, sampled in earlier.leaks.items()}
    signature = Signature(
        reviewer=queue.reviewer,
        signed_at=decision.at,
        way=way,
        risk_accepted=queue.risk,
        read=Counter("picture" if v.item.picture else v.item.reason for v in judgement.cleared),
        decoys=judgement.decoys,
        voided_attempts=sum(bool(d.missed_decoys) for d in history if person(d.reviewer) == signer),
    )
    others = [other for other in signatures(log, tranche, queue.digest) if person(other.reviewer) != signer]
    sign_off = SignOff(
        tranche=tranche,
        digest=queue.digest,
        coverage=queue.coverage,
        leaks_reported=len(leaks),
        leak_rate_bound=leak_rate_bound(queue.coverage, sum(leaks.values())),
        signatures=[*others, signature],
    ).sealed(log.secret)
    for name, text in audit_report(sign_off, log.required).items():
        write_private(log.report_file(tranche).with_name(name), text)
    write_stored(log.sign_off_file(tranche), sign_off)
