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
TOKEN = r"\b(?:OP|PARTY|REF|TEXT)_[0-9a-f]{16}\b"
_COLUMNS = pl.Schema({"token": pl.String, "normalised": pl.String, "original": pl.String})
_BATCH = 100_000  # So many values are Python objects at a time.
_FORMAT = {"format_version": "1"}


class TokenCollision(Exception):
    pass


def normalise(name: str) -> str:
    """Case, width, invisible characters and spacing make no second party. Anything else does."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", "".join(c for c in name if unicodedata.category(c) != "Cf"))
    return " ".join(name.casefold().split())


def operator_token(key: Key, name: str) -> str:
    return f"OP_{key.derive('operator', normalise(name)).hex()[:TOKEN_HEX_DIGITS]}"


@dataclass
class Vault:
    """Issues one operator's tokens. They depend on the key, the operator and the value, and on nothing else."""

    key: Key
    operator: str
    issued: list[pl.DataFrame] = field(default_factory=lambda: [_COLUMNS.to_frame()])

    @classmethod
    def from_parquet(cls, key: Key, operator: str, data: bytes) -> "Vault":
        try:
            stated = pl.read_parquet_metadata(data)
            if not _FORMAT.items() <= stated.items():
                raise BadInput(f"The vault of {operator} was written by a newer tieout; upgrade.")
            if stated.get("key_fingerprint", key.fingerprint) != key.fingerprint:
                raise BadInput(f"The vault of {operator} was made with another key, so every token would change.")
            return cls(key, operator, [pl.read_parquet(data, schema=_COLUMNS)])
        except (pl.exceptions.PolarsError, OSError):
            raise BadInput(f"The vault of {operator} is damaged. Restore it, or delete it and build again.") from None

    def token(self, kind: TokenKind, original: str) -> str:
        return str(self.tokens(kind, pl.Series([original]))[0])

    def tokens(self, kind: TokenKind, originals: pl.Series) -> pl.Series:
        """Two spellings share a token if `normalise` or, for a reference, `citation` makes them equal."""
        distinct = originals.drop_nulls().unique(maintain_order=True).cast(pl.String)
        normalised = citation(distinct) if kind == "REF" else pl.Series(map(normalise, distinct), dtype=pl.String)
        digests = [pl.Series(dtype=pl.Binary)] + [
            pl.Series(self.key.derive_each("token", self.operator, kind, values=normalised.slice(at, _BATCH).to_list()))
            for at in range(0, len(normalised), _BATCH)
        ]
        tokens = f"{kind}_" + pl.concat(digests).bin.encode("hex").str.head(TOKEN_HEX_DIGITS)
        self.issued.append(pl.DataFrame({"token": tokens, "normalised": normalised, "original": distinct}))
        return mapped(originals, distinct, tokens)

    def entries(self) -> pl.DataFrame:
        """Each token with the first spelling that it was issued for. Raises if two values share one."""
        if len(self.issued) == 1:
            return self.issued[0]
        entries = pl.concat(self.issued).unique(["token", "normalised"], keep="first").sort("token")
        if (shared := entries["token"].filter(entries["token"] == entries["token"].shift(1))).len():
            raise TokenCollision(f"two different values share the token {shared[0]}")
        self.issued = [entries]
        return entries

    def to_parquet(self) -> bytes:
        buffer = io.BytesIO()
        self.entries().write_parquet(buffer, metadata=_FORMAT | {"key_fingerprint": self.key.fingerprint})
        return buffer.getvalue()


def citation(references: pl.Series) -> pl.Series:
    """ "INV-1023" and "inv 1023" are one reference. "1-23" and "12-3" are two."""
    lower = references.str.replace_all(r"[\p{Cf}\s]", "").str.normalize("NFKC").str.to_lowercase()
    solid = lower.str.replace_all(r"[^\p{L}\p{N}]+", "-").str.replace_all(r"-?(\p{L}+)-?", "$1").str.strip_chars("-")
    return solid.zip_with(solid != "", lower)


def mapped(column: pl.Series, old: pl.Series, new: pl.Series) -> pl.Series:
    """`column` with each of the distinct `old` values replaced. Rows share the new strings, and do not copy them."""
    places = pl.DataFrame({"value": old}).with_row_index("place")
    rows = column.cast(pl.String).to_frame("value").join(places, on="value", how="left", maintain_order="left")
    return new.rechunk().gather(rows["place"]).alias(column.name)
