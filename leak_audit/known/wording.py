"""What tieout's documents say. Pages wrap and mix its phrases, so they are known by their words and not by lines."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import polars as pl

from leak_audit.extract.piece import WRAP
from leak_audit.known.coined import Coined
from leak_audit.known.fixed import EXTENSION, FixedText
from leak_audit.known.inert import BARRIER, MARKS, mask_all

_RUN = re.compile(r"[^\W\d_]+")
_WORD = re.compile(r"[^\W\d_]+(?:[@.][^\W\d_]+)*")  # A mail or web address is one.
# A stretch of words ends at a figure, a slot, or a mark that a name would not hold.
_STRETCH_END = re.compile(rf"([0-9{MARKS}|·•\u2013—…()\[\]{{}}#*`:{WRAP.strip()}]+|[.,;?!](?: |$)| [-/] )")
_SETTLED_WORDS = 3  # That many words in our order are ours. Fewer may be a name, unless they are a whole stretch.
_PLAIN = str.maketrans({"ß": "ss", "ø": "o", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True, eq=False)
class Wording:
    phrases: FixedText = field(default_factory=FixedText)
    coined: Coined = field(default_factory=Coined)

    @cached_property
    def words(self) -> frozenset[str]:
        """In lower case, with their accents and without."""
        return self.phrases.words | frozenset(map(plain, self.phrases.words))

    def added_to(self, fixed: FixedText) -> FixedText:
        """To recognise whole phrases in tables and text files, once what is coined has been masked in them."""
        both = fixed | self.phrases
        lines, stamps = (pl.Series(texts, dtype=pl.String) for texts in (both.masked_lines, mask_all([*both.stamps])))
        return FixedText(lines=frozenset(self.coined.masked(lines)), stamps=frozenset(self.coined.masked(stamps)))

    def says(self, solid: str) -> bool:
        """Whether a phrase holds these words, which are folded and run together."""
        return solid in self._solid

    def rest(self, texts: pl.Series) -> pl.Series:
        """With a barrier for each word that stands among the neighbours that it has in a phrase."""
        return pl.Series(list(map(self._rest, texts)), dtype=pl.String)

    def tidied(self, rests: pl.Series, texts: pl.Series) -> pl.Series:
        """Given what templates left of some texts. One that fits only part of a phrase leaves a scrap of it."""
        return pl.Series(list(map(self._tidied, rests, texts)), dtype=pl.String) if self.words else rests

    def others(self, text: str) -> str:
        """Only the words that no phrase has, with a barrier between those that were not neighbours."""
        kept = _RUN.sub(lambda run: BARRIER if len(run[0]) < 2 or run[0].lower() in self.words else run[0], text)
        return BARRIER.join(dict.fromkeys(re.findall(r"[^\W\d_]+(?:[ '&-]+[^\W\d_]+)*", kept)))

    def _tidied(self, rest: str, text: str) -> str:
        if not _RUN.search(rest):
            return rest
        settled = set(_RUN.findall(text)) - set(_RUN.findall(self._rest(text)))
        return _RUN.sub(lambda run: BARRIER if run[0] in settled else run[0], self._rest(rest))

    def _rest(self, text: str) -> str:
        words = _keys(text := EXTENSION.sub("", text))
        settled = {
            at + step
            for at in range(len(words) - _SETTLED_WORDS + 1)
            if words[at : at + _SETTLED_WORDS] in self._neighbours
            for step in range(_SETTLED_WORDS)
        }
        start = 0
        for stretch in _stretches(text):
            settled.update(range(start, start + len(stretch)) if stretch in self._whole else ())
            start += len(stretch)
        places = iter(range(len(words)))
        return _WORD.sub(lambda word: BARRIER if next(places) in settled else word[0], text) if settled else text

    @cached_property
    def _whole(self) -> frozenset[tuple[str, ...]]:
        return frozenset(stretch for line in self.phrases.masked_lines for stretch in _stretches(line))

    @cached_property
    def _neighbours(self) -> frozenset[tuple[str, ...]]:
        lines = map(_keys, self.phrases.masked_lines)
        return frozenset(line[at : at + _SETTLED_WORDS] for line in lines for at in range(len(line)))

    @cached_property
    def _solid(self) -> str:
        return " ".join("".join(stretch) for stretch in self._whole)


def _keys(text: str) -> tuple[str, ...]:
    return tuple(map(plain, _WORD.findall(text)))


def _stretches(text: str) -> list[tuple[str, ...]]:
    return [words for part in _STRETCH_END.split(text)[::2] if (words := _keys(part))]


@lru_cache(maxsize=2**16)
def plain(word: str) -> str:
    """Without case or accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", word) if unicodedata.category(c) not in ("Mn", "Cf"))
    return bare.lower().translate(_PLAIN)
