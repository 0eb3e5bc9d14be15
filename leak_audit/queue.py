"""What a reviewer reads: every flag, every word not cleared before, a random sample, and blind decoys."""

import re
from collections.abc import Collection
from random import Random
from typing import Literal

from pydantic import BaseModel

from books.vocabulary import words_of
from leak_audit.decoys import decoys
from leak_audit.fixed import BARRIER, TOKEN, mask
from leak_audit.scan import Report

SAMPLE = 299  # That many clean items bound the leak rate at 1%, with 95% confidence.
FEWEST_DECOYS, ITEMS_PER_DECOY = 5, 25


class Item(BaseModel):
    item_id: str
    text: str
    reason: Literal["flag", "new_word", "sample", "decoy"]


class Queue(BaseModel):
    """One reviewer's attempt at one content. It is private, since it says which items are decoys."""

    format_version: Literal[1] = 1
    digest: str
    reviewer: str
    layers: list[str]
    population: int  # The distinct strings that the sample is drawn from.
    sampled: int
    items: list[Item]


def make_queue(
    report: Report,
    digest: str,
    reviewer: str,
    cleared_words: Collection[str],
    own_words: Collection[str],
    random: Random,
) -> Queue:
    """`own_words` are those of tieout's fixed text, which a decoy must not use."""
    shapes = {shape: text for text in report.strings if (shape := _shape(text))}
    sample = random.sample(sorted(shapes.values()), min(SAMPLE, len(shapes)))
    reasons: dict[str, Literal["flag", "new_word", "sample", "decoy"]] = dict.fromkeys(sample, "sample")
    reasons.update((flag.value, "flag") for flag in report.flags)

    covered = {*cleared_words, *(word for text in reasons for word in words_of(mask(text)))}
    words = {text: set(words_of(mask(text))) for text in shapes.values()}
    for text in sorted(words, key=lambda text: -len(words[text] - covered)):
        if words[text] - covered:
            reasons[text] = "new_word"
            covered |= words[text]

    count = max(FEWEST_DECOYS, len(reasons) // ITEMS_PER_DECOY)
    reasons.update(dict.fromkeys(decoys(count, list(reasons), {*covered, *own_words}, random), "decoy"))
    items = [Item(item_id=f"item-{random.getrandbits(48):012x}", text=t, reason=r) for t, r in reasons.items()]
    items.sort(key=lambda item: item.item_id)
    return Queue(
        digest=digest, reviewer=reviewer, layers=report.layers, population=len(shapes), sampled=len(sample), items=items
    )


def _shape(text: str) -> str | None:
    """Strings that differ only in tokens and digits read the same. A bare token, id, date or number has no shape."""
    shape = re.sub("[0-9]", "0", TOKEN.sub(BARRIER, text))
    return shape if words_of(mask(text)) or (BARRIER in shape and "0" in shape) else None
