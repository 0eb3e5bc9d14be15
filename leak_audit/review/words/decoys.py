"""Invented names among the hidden words. A reviewer who keeps one was not reading."""

import re
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from books.vocabulary import words_of
from leak_audit.review.queue import ITEMS_PER_DECOY
from leak_audit.review.words.rows import Row, warnings

MOST_DECOYS = 80  # Few people read further in one sitting, and the next sitting has its own.


def missing_decoys(
    words: Sequence[Row], decoys: Mapping[str, Row], names: Iterator[str], random: Random
) -> dict[str, Row]:
    """One for each stretch of the queue that has none, by the word that it is to stand before."""
    found, taken = dict[str, Row](), {row.word for row in decoys.values()}
    for start in range(0, min(len(words), MOST_DECOYS * ITEMS_PER_DECOY), ITEMS_PER_DECOY):
        stretch = words[start : start + ITEMS_PER_DECOY]
        if not any(row.word in decoys for row in stretch):
            host = random.choice(stretch)
            found[host.word] = next(row for name in names if (row := _decoy(host, name)).word not in taken)
            taken.add(found[host.word].word)
    return found


def _decoy(host: Row, name: str) -> Row:
    """The whole name takes the place of a real word in its examples, so that a careful reader cannot miss it."""
    place = re.compile(rf"(?<![^\W\d_]){re.escape(host.word)}(?![^\W\d_])", re.IGNORECASE)

    def written(example: str) -> str:
        spelled = name.upper() if example.isupper() else name
        return place.sub(lambda _: spelled, example) if place.search(example) else f"{example} {spelled}"

    word, examples = max(words_of(name), key=len), [*map(written, host.examples)]
    return Row(word=word, count=host.count, examples=examples, warnings=warnings(True, False, [], 0))


def mixed(words: Sequence[Row], decoys: Mapping[str, Row]) -> Iterator[Row]:
    """A decoy takes its neighbour's count and note, so that the order does not tell it."""
    for row in words:
        if decoy := decoys.get(row.word):
            yield decoy.model_copy(update={"count": row.count, "kept_elsewhere": row.kept_elsewhere})
        yield row
