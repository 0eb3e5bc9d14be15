"""What follows from a reviewer's verdicts: reported leaks, or a signature that is bound to the content."""

import datetime
import hmac
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from leak_audit.review.queue import Coverage
from leak_audit.review.verdicts import Verdict

CONFIDENCE = 0.95
Way = Literal["desk", "file"]


class Signature(BaseModel):
    reviewer: str
    signed_at: datetime.datetime
    way: Way
    risk_accepted: str
    read: dict[str, int]  # The real items of the attempt that was signed, by why they were in it.
    decoys: int  # All were caught.
    voided_attempts: int  # This reviewer's earlier ones at this tranche, with a decoy missed.


class SignOff(BaseModel):
    format_version: Literal[1] = 1
    tranche: str
    digest: str
    coverage: Coverage
    leaks_reported: int  # In earlier builds of this tranche.
    leak_rate_bound: float  # Among distinct strings, at 95% confidence; 0 where every one was read.
    signatures: list[Signature]
    seal: str = ""  # An HMAC of the rest, so that a sign-off cannot be edited or written without the key.

    @property
    def items(self) -> int:
        return sum(sum(signature.read.values()) for signature in self.signatures)

    @property
    def decoys(self) -> int:
        return sum(signature.decoys for signature in self.signatures)

    def sealed(self, secret: bytes) -> "SignOff":
        seal = hmac.digest(secret, self.model_dump_json(exclude={"seal"}).encode(), "sha256").hex()
        return self.model_copy(update={"seal": seal})

    def covers(self, digest: str, secret: bytes) -> bool:
        return self.digest == digest and hmac.compare_digest(self.seal.encode(), self.sealed(secret).seal.encode())


@dataclass(frozen=True)
class Judgement:
    decoys: int
    missed_decoys: int
    leaks: list[Verdict]
    cleared: list[Verdict]  # None, where a decoy was missed.

    @property
    def signs(self) -> bool:
        return not self.missed_decoys and not self.leaks


def judge(verdicts: Sequence[Verdict]) -> Judgement:
    """Given one verdict for each item of a queue."""
    decoys = [verdict for verdict in verdicts if verdict.item.reason == "decoy"]
    real = [verdict for verdict in verdicts if verdict.item.reason != "decoy"]
    missed = sum(not verdict.is_leak for verdict in decoys)
    cleared = [] if missed else [verdict for verdict in real if not verdict.is_leak]
    return Judgement(len(decoys), missed, [verdict for verdict in real if verdict.is_leak], cleared)


def leak_rate_bound(coverage: Coverage, sample_leaks: int) -> float:
    """The Clopper-Pearson upper limit. A leak that was found in the sample still counts after it has been mended."""
    from scipy.special import betaincinv  # It takes a while to load, and only signing needs it.

    if coverage.sampled == coverage.population:
        return 0
    clean = coverage.sampled - sample_leaks
    return math.ceil(betaincinv(sample_leaks + 1, clean, CONFIDENCE) * 10_000) / 10_000 if clean > 0 else 1
