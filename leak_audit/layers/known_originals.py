"""Finds the operators' own names and references, through case, accents, spacing and glued text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from books.vocabulary import vocabulary, words_of
from leak_audit.fixed import BARRIER
from leak_audit.layers.hit import Hit
from leak_audit.originals import Originals, folded_words

_GLUED_LENGTH = 8  # A shorter name turns up inside other words, and in compressed bytes, by chance.


class KnownOriginals:
    name = "known_originals"

    def __init__(self, originals: Originals) -> None:
        self._originals = originals
        self._longest = max(map(len, [*originals.names, *originals.others]), default=0)
        self._by_start = defaultdict(list)
        for name in originals.names:
            if len(name) >= _GLUED_LENGTH and len(re.sub("[0-9a-f]", "", name)) >= 2:
                self._by_start[name[:_GLUED_LENGTH]].append(name)

    def hits(self, text: str, raw: bool) -> Iterator[Hit]:
        ordinary = vocabulary().anywhere
        # In raw bytes an underscore is the middle of a token or a column's name, and never part of a name.
        for stretch in re.split(f"[{BARRIER}_]" if raw else BARRIER, text):
            words = folded_words(stretch)
            for start in range(len(words)):
                solid = ""
                for end in range(start, len(words)):
                    if len(solid := solid + words[end]) > self._longest:
                        break
                    if raw and (len(solid) < _GLUED_LENGTH or solid not in self._originals.names):
                        continue
                    if solid in self._originals.names or solid in self._originals.others:
                        run = tuple(words[start : end + 1])
                        if any(w not in ordinary for w in words_of(" ".join(run))) or solid.isdigit():
                            yield Hit("a name or reference from an operator's exports")
                        elif run in self._originals.declared and not raw:
                            yield Hit("a name that is listed as an identity, or was reported as a leak")
                        elif solid in self._originals.names and not raw:
                            yield Hit("ordinary words that spell a party's name", blocking=False)
                if words[start] not in ordinary and self._holds_a_name(words[start]):
                    yield Hit("a name from an operator's exports, glued to other text")

    def _holds_a_name(self, word: str) -> bool:
        return any(
            word.startswith(name, at) and name not in vocabulary().anywhere
            for at in range(len(word) - _GLUED_LENGTH + 1)
            for name in self._by_start.get(word[at : at + _GLUED_LENGTH], ())
        )
