"""What a layer is, and what it reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

import polars as pl

# A leak stops a build. A flag may be innocent, and stops a release until a reviewer clears it. A hint is a model's
# guess about allowed words, which the reviewer reads and nothing waits for.
Weight = Literal["leak", "flag", "hint"]


@dataclass(frozen=True)
class Hit:
    cause: str  # Never quotes the text.
    weight: Weight = "leak"


class ScanLayer(Protocol):
    name: str

    def hits(self, texts: pl.DataFrame) -> Iterator[tuple[int, Hit]]:
        """Given `row`, `kind`, the string with all that is inert `masked`, and as `text` less its fixed text too."""
