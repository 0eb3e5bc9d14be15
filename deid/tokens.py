"""Typed tokens, and the vault that remembers what each one stands for."""

import io
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from books.problems import BadInput
from deid.key import Key

TokenKind = Literal["PARTY", "REF", "TEXT"]
TOKEN_HEX_DIGITS = 16  # 64 bits
_COLUMNS = pl.Schema({"token": pl.String, "normalised": pl.String, "original": pl.String})
_FORMAT = {"format_version": "1"}


class TokenCollision(Exception):
    pass


def normalise(name: str) -> str:
    """Case, width, invisible characters and spacing make no second party. Anything else does."""
    visible = "".join(c for c in name if unicodedata.category(c) != "Cf") if not name.isascii() else name
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def operator_token(key: Key, name: str) -> str:
    return f"OP_{key.derive('operator', normalise(name)).hex()[:TOKEN_HEX_DIGITS]}"


@dataclass
class Vault:
    """Issues one operator's tokens. They depend on the key, the operator and the value, and on nothing else."""

    key: Key
    operator: str
    entries: dict[str, tuple[str, str]] = field(default_factory=dict)

    @classmethod
    def from_parquet(cls, key: Key, operator: str, data: bytes) -> "Vault":
        if not _FORMAT.items() <= pl.read_parquet_metadata(data).items():
            raise BadInput(f"The vault of {operator} was written by a newer tieout; upgrade.")
        rows = pl.read_parquet(data).iter_rows()
        return cls(key, operator, {token: (normalised, original) for token, normalised, original in rows})

    def token(self, kind: TokenKind, original: str) -> str:
        normalised = normalise(original)
        token = f"{kind}_{self.key.derive('token', self.operator, kind, normalised).hex()[:TOKEN_HEX_DIGITS]}"
        if self.entries.setdefault(token, (normalised, original))[0] != normalised:
            raise TokenCollision(f"two different values share the token {token}")
        return token

    def tokens(self, kind: TokenKind, originals: pl.Series) -> pl.Series:
        distinct = originals.drop_nulls().unique(maintain_order=True)
        issued = pl.Series([self.token(kind, original) for original in distinct], dtype=pl.String)
        return originals.replace(distinct, issued)

    def to_parquet(self) -> bytes:
        rows, buffer = [(token, *entry) for token, entry in sorted(self.entries.items())], io.BytesIO()
        pl.DataFrame(rows, _COLUMNS, orient="row").write_parquet(buffer, metadata=_FORMAT)
        return buffer.getvalue()
