"""The secret key. Everything that must not be guessed from public code is derived from it."""

import hmac
import re
import secrets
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
        message = "".join(f"{len(part)}:{part}" for part in purpose)
        return hmac.digest(self.secret, message.encode(errors="surrogatepass"), "sha256")

    @property
    def fingerprint(self) -> str:
        """Tells one key from another without revealing either."""
        return self.derive("fingerprint").hex()[:32]
