"""Keeps a review of documents short, since pages are slow to read. No flag and no new word is left out."""

import bisect
import math
from collections.abc import Sequence

from leak_audit.known.inert import BARRIER
from leak_audit.review.queue import SAMPLE, Draw, Item, Past, decoy_count, real_items
from leak_audit.scanning.report import Report

MOST_ITEMS = 300  # With the decoys.
SMALLEST_SAMPLE = 59  # It bounds the leak rate at 5%.
_MOST_LINES = 5
_ROOM = max(count for count in range(MOST_ITEMS) if count + decoy_count(count) <= MOST_ITEMS)


def sample_size(report: Report, draw: Draw) -> int:
    """The largest that a first review has room for. It takes no account of the past, so a rebuild keeps it."""

    def length(size: int) -> int:
        return len(real_items(report, Past(), draw, size)[0])

    if not report.documents or length(SAMPLE) <= _ROOM:
        return SAMPLE
    sizes = range(SMALLEST_SAMPLE, SAMPLE)
    return sizes[max(bisect.bisect_right(sizes, _ROOM, key=length) - 1, 0)]


def bundled(items: Sequence[Item]) -> list[Item]:
    """Where there are still too many, the least risky strings with new words share items, one to a line."""
    plain = [item for item in items if item.reason == "new_word" and not item.sampled and not item.is_in_document]
    excess = len(items) - _ROOM
    if excess <= 0 or not plain:
        return list(items)
    lines = next((n for n in range(2, _MOST_LINES) if len(plain) // n * (n - 1) >= excess), _MOST_LINES)
    shared = plain[-lines * math.ceil(excess / (lines - 1)) :]
    bundles = {shared[at].key: _bundle(shared[at : at + lines]) for at in range(0, len(shared), lines)}
    gone = {item.key for item in shared} - bundles.keys()
    return [bundles.get(item.key, item) for item in items if item.key not in gone]


def _bundle(items: Sequence[Item]) -> Item:
    text, rest = "\n".join(item.text for item in items), BARRIER.join(item.rest for item in items)
    return items[0].model_copy(update={"text": text, "rest": rest})
