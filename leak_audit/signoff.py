"""What follows from a reviewer's verdicts: reported leaks, or a sign-off that is bound to the content."""

import datetime
import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from leak_audit.fixed import TOKEN
from leak_audit.originals import folded_words
from leak_audit.queue import Queue
from leak_audit.sheet import Verdict


class SignOff(BaseModel):
    format_version: Literal[1] = 1
    digest: str
    reviewer: str
    signed_at: datetime.datetime
    layers: list[str]
    items: int
    decoys: int
    leak_rate_bound: float  # Among distinct strings, at 95% confidence; 0 where every one was read.
    seal: str = ""  # An HMAC of the rest, so that a sign-off cannot be edited or written without the key.

    def sealed(self, secret: bytes) -> "SignOff":
        seal = hmac.digest(secret, self.model_dump_json(exclude={"seal"}).encode(), "sha256").hex()
        return self.model_copy(update={"seal": seal})

    def covers(self, digest: str, secret: bytes) -> bool:
        return self.digest == digest and hmac.compare_digest(self.seal.encode(), self.sealed(secret).seal.encode())


@dataclass(frozen=True)
class Judgement:
    missed_decoys: int
    decoys: int
    leaks: list[Verdict]
    sign_off: SignOff | None


def judge(queue: Queue, verdicts: Sequence[Verdict], secret: bytes, now: datetime.datetime) -> Judgement:
    decoys = [verdict for verdict in verdicts if verdict.item.reason == "decoy"]
    missed = sum(not verdict.is_leak for verdict in decoys)
    leaks = [verdict for verdict in verdicts if verdict.is_leak and verdict.item.reason != "decoy"]
    if missed or leaks or len(verdicts) != len(queue.items):
        return Judgement(missed, len(decoys), leaks, None)
    sign_off = SignOff(
        digest=queue.digest,
        reviewer=queue.reviewer,
        signed_at=now,
        layers=queue.layers,
        items=len(verdicts) - len(decoys),
        decoys=len(decoys),
        leak_rate_bound=0 if queue.sampled == queue.population else round(1 - 0.05 ** (1 / queue.sampled), 4),
    )
    return Judgement(0, len(decoys), [], sign_off.sealed(secret))


def leaked_phrases(verdict: Verdict) -> list[str]:
    """What to deny from now on: the words that the reviewer named, or else all the text between the tokens."""
    return [part.strip() for part in TOKEN.split(verdict.leak_text or verdict.item.text) if folded_words(part)]
