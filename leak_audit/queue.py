"""What a reviewer reads: every flag, every word not cleared before, a random sample, and blind decoys."""

from collections.abc import Collection
from random import Random
from typing import Literal

from pydantic import BaseModel

from books.vocabulary import words_of
from leak_audit.decoys import decoys
from leak_audit.fixed import mask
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
    # Strings that differ only in their tokens, dates and amounts read the same, so one stands for them all.
    shapes = {shape: text for text in report.strings if words_of(shape := mask(text))}
    sample = random.sample(sorted(shapes.values()), min(SAMPLE, len(shapes)))
    reasons: dict[str, Literal["flag", "new_word", "sample", "decoy"]] = dict.fromkeys(sample, "sample")
    reasons.update((flag.value, "flag") for flag in report.flags)

    covered = {*cleared_words, *(word for text in reasons for word in words_of(mask(text)))}
    for shape in sorted(shapes, key=lambda shape: -len(set(words_of(shape)) - covered)):
        if not covered.issuperset(words_of(shape)):
            reasons[shapes[shape]] = "new_word"
            covered.update(words_of(shape))

    count = max(FEWEST_DECOYS, len(reasons) // ITEMS_PER_DECOY)
    reasons.update(dict.fromkeys(decoys(count, list(reasons), {*covered, *own_words}, random), "decoy"))
    items = [Item(item_id=f"item-{random.getrandbits(48):012x}", text=t, reason=r) for t, r in reasons.items()]
    items.sort(key=lambda item: item.item_id)
    return Queue(
        digest=digest, reviewer=reviewer, layers=report.layers, population=len(shapes), sampled=len(sample), items=items
    )
