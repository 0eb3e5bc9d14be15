"""Randomness keyed by a secret, so that public code and a seed cannot regenerate an answer."""

import hmac
from dataclasses import dataclass, field
from random import Random


@dataclass(frozen=True)
class KeyedRandom:
    secret: bytes = field(repr=False)

    def digest(self, *purpose: str) -> bytes:
        return hmac.digest(self.secret, "\0".join(purpose).encode(), "sha256")

    def generator(self, *purpose: str) -> Random:
        """A generator for one purpose, unaffected by any other draw."""
        return Random(self.digest(*purpose))
