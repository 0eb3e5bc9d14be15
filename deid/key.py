"""The secret key. Everything that must not be guessed from public code is derived from it."""

import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from books.problems import BadInput


@dataclass(frozen=True)
class Key:
    secret: bytes = field(repr=False)

    @classmethod
    def generate(cls) -> "Key":
        return cls(secrets.token_bytes(32))

    @classmethod
    def from_hex(cls, text: str, origin: str) -> "Key":
        if not re.fullmatch(r"([0-9a-fA-F]{2}){16,}", text.strip()):
            raise BadInput(f"{origin} must hold an even number of hex digits, at least 32. Try `openssl rand -hex 32`.")
        return cls(bytes.fromhex(text.strip()))

    def derive(self, *purpose: str) -> bytes:
        return hmac.digest(self.secret, _framed(purpose), "sha256")

    def derive_each(self, *purpose: str, values: Iterable[str]) -> list[bytes]:
        """The same as `derive(*purpose, value)` for each value, without keying the hash again."""
        keyed, digests = hmac.new(self.secret, _framed(purpose), "sha256"), []
        for value in values:
            each = keyed.copy()
            each.update(f"{len(value)}:{value}".encode())
            digests.append(each.digest())
        return digests

    @property
    def fingerprint(self) -> str:
        """Tells one key from another without revealing either."""
        return self.derive("fingerprint").hex()[:32]


def _framed(parts: Iterable[str]) -> bytes:
    return "".join(f"{len(part)}:{part}" for part in parts).encode(errors="surrogatepass")
