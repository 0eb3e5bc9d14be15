"""What a layer is, and what it reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Hit:
    cause: str  # Never quotes the text.
    blocking: bool = True  # A hit that is not blocking is a flag: it may be innocent, and a reviewer decides.


class Layer(Protocol):
    name: str

    def hits(self, text: str, raw: bool) -> Iterator[Hit]:
        """`text` has its tokens, dates and amounts masked. `raw` marks a run of bytes from a binary file."""
