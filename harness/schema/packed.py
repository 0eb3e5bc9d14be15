"""Tables that wait as Parquet, so that the memory of many open episodes follows those that are in use."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import polars as pl


@lru_cache(maxsize=2048)
def unpacked(parquet: bytes) -> pl.DataFrame:
    """Tasks of one month have most tables in common, and share them here."""
    return pl.read_parquet(parquet)


class PackedTables(Mapping[str, pl.DataFrame]):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        for parquet in files.values():
            unpacked(parquet)  # A damaged file fails now, and not in the middle of an episode.

    def __getitem__(self, name: str) -> pl.DataFrame:
        return unpacked(self._files[name]).clone()  # It copies no data, and a change to it reaches nobody else.

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)
