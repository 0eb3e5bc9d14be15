"""Text tables. Polars parses every regular line, and Python's csv module the few that are not."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from books.export import MAX_FIELD_CHARS, SourceFile
from books.readers.tabular.sheet import HEAD_ROWS, Mend, Row, Sheet, body_frame, body_schema

_SEPARATORS = ",;\t|"
_DATED = r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}|(19|20)[0-9]{6}"
_MOST_PIECES = 10


def sheets(source: SourceFile) -> Iterator[Sheet]:
    """The file as each separator would cut it."""
    lines = [line[:MAX_FIELD_CHARS] for line in source.head.split("\n", HEAD_ROWS)[:HEAD_ROWS]]
    for separator in (separator for separator in _SEPARATORS if any(separator in line for line in lines)):
        head = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        yield Sheet(list(enumerate(head, 1)), _Body(source, separator))


@dataclass(frozen=True)
class _Body:
    source: SourceFile
    separator: str

    def __call__(self, header: Row, mend: Mend | None) -> Iterator[pl.DataFrame]:
        width, first, unfinished = len(header[1]), 1, ""
        # A format whose rows can be mended quotes nothing, so a quote in it is text.
        quotes = mend is None or self.separator in ",;"
        for block in self.source.blocks():
            texts = pl.Series("text", [(unfinished + block).removesuffix("\n")]).str.split("\n").explode()
            lines = texts.to_frame().with_columns(line=pl.int_range(first, first + len(texts)))
            lines = lines.filter(pl.col("line") > header[0])
            regular = self._is_regular(lines["text"], width, quotes, fewest=width)
            if not regular.all():
                lines = lines.with_columns(self._rejoined(lines["text"], width, mend is not None))
                others = (~regular).arg_true()
                regular.scatter(others, self._is_regular(lines["text"].gather(others), width, quotes, fewest=1))
            rows, taken, end = self._irregular(lines, regular, quotes)
            if mend:
                rows = [(line, mend(cells) if len(cells) > width else cells) for line, cells in rows]
            parsed = self._parsed(lines.filter(regular, ~pl.col("line").is_in(taken)), width)
            yield pl.concat([parsed, body_frame(rows, width)]).sort("line") if rows else parsed
            unfinished = "".join(f"{text}\n" for text in lines["text"].slice(end))
            first += len(texts) - (lines.height - end)
        if unfinished:
            raise self.source.refuse("a quote is out of place or never closed", first)

    def _rejoined(self, texts: pl.Series, width: int, never_short: bool) -> pl.Series:
        """Joins the lines of a row that a line break in unquoted text has cut: together they have the header's width.

        Where rows may leave out their last cells, the first piece must also hold a date, and end in text.
        """
        gaps = texts.str.count_matches(self.separator, literal=True)
        short = texts.to_frame().with_row_index().filter((gaps < width - 1) & (gaps > 0))
        text = pl.col("text")
        is_cut = text.str.contains(_DATED) & text.str.contains(rf"\p{{L}}[^{self.separator}]*$")
        starts = short.filter(never_short | (is_cut & (text.str.count_matches('"') % 2 == 0)))["index"]
        if starts.is_empty():
            return texts
        pieces, counts = texts.to_list(), gaps.to_list()
        for start in (start for start in starts if pieces[start]):
            end, count = start + 1, counts[start]
            while count < width - 1 and end < min(len(pieces), start + _MOST_PIECES):
                end, count = end + 1, count + counts[end]
            if count == width - 1 and not sum(piece.count('"') for piece in pieces[start:end]) % 2:
                pieces[start:end] = [" ".join(pieces[start:end]), *[""] * (end - start - 1)]
        return pl.Series(texts.name, pieces)

    def _is_regular(self, texts: pl.Series, width: int, quotes: bool, fewest: int) -> pl.Series:
        separator = re.escape(self.separator).replace("\\\t", "\t")
        cell = f'(?:"(?:[^"]|"")*"|[^"{separator}]*)' if quotes else f'[^"{separator}]*'
        return texts.str.contains(f"^{cell}(?:{separator}{cell}){{{fewest - 1},{width - 1}}}$")

    def _parsed(self, lines: pl.DataFrame, width: int) -> pl.DataFrame:
        lines = lines.filter(pl.col("text") != "")
        if lines.is_empty():
            return body_schema(width).to_frame()
        header = self.separator.join(map(str, range(width)))
        data = f"{header}\n{lines['text'].str.join(chr(10)).item()}\n".encode()
        cells = pl.read_csv(data, separator=self.separator, infer_schema=False)
        return lines.select("line").hstack(cells).with_columns(surplus=pl.lit(None, pl.String))

    def _irregular(self, lines: pl.DataFrame, regular: pl.Series, quotes: bool) -> tuple[list[Row], list[int], int]:
        """The rows that start on an irregular line, the lines that they take, and where an unfinished one starts."""
        starts, rows, taken = (~regular).arg_true().to_list(), list[Row](), list[int]()
        texts, first, end = lines["text"].to_list() if starts else [], lines["line"][0] if starts else 0, 0
        for start in starts:
            if start < end:
                continue
            following = (f"{texts[index]}\n" for index in range(start, len(texts)))
            try:
                cells, count = self._row(following) if quotes else (self._split(texts[start]), 1)
            except csv.Error as error:
                if "end of data" in str(error):
                    return rows, [*taken, *range(first + start, first + len(texts))], start
                too_long = f"a cell is over {MAX_FIELD_CHARS:,} characters, or its quote is never closed"
                cause = too_long if "limit" in str(error) else "a quote is out of place or never closed"
                raise self.source.refuse(cause, first + start) from None
            rows.append((first + start, cells))
            end = start + count
            taken += range(first + start, first + end)
        return rows, taken, lines.height

    def _row(self, following: Iterator[str]) -> tuple[list[str], int]:
        padding = re.compile(f'(?<=") +(?=[{self.separator}\n])')
        unpadded = (padding.sub("", text) for text in following)
        reader = csv.reader(unpadded, delimiter=self.separator, skipinitialspace=True, strict=True)
        (cells,) = islice(reader, 1)
        return cells, reader.line_num

    def _split(self, text: str) -> list[str]:
        if re.fullmatch(f'(?>(?:(?:"(?:[^"]|"")*"|[^"{self.separator}]*+)(?:[{self.separator}]|$))*)', text):
            return next(csv.reader([text[:MAX_FIELD_CHARS]], delimiter=self.separator))
        return text.split(self.separator)
