"""A row of the word queue. It holds source text, so it is for the key holder alone."""

from typing import Literal

from pydantic import BaseModel

# A hidden word, a name that the text suggests is a party, or two names that seem to be one party.
Kind = Literal["word", "party", "alias"]
WordVerdict = Literal["keep", "hide", "accept", "reject"]
VERDICTS: dict[Kind, tuple[WordVerdict, WordVerdict]] = {  # Yes, and no.
    "word": ("keep", "hide"),
    "party": ("accept", "reject"),
    "alias": ("accept", "reject"),
}


class Row(BaseModel):
    kind: Kind = "word"
    word: str
    same_as: str = ""  # The party that an alias seems to be.
    count: int
    examples: list[str] = []
    warnings: list[str] = []
    kept_elsewhere: bool = False  # For another operator whose books are in this language.

    @property
    def key(self) -> str:
        return row_key(self.kind, self.word)


def row_key(kind: str, word: str) -> str:
    """A spreadsheet may change a word's case, as it does with "true"."""
    return f"{kind} {' '.join(word.lower().split())}"


def warnings(is_name: bool, in_party_name: bool, parties: list[str], party_count: int) -> list[str]:
    found = ["It is also a name."] if is_name else []
    if in_party_name:
        found.append("It is part of a party's name.")
    if party_count == 1:
        found.append(f"It is used with one party only: {parties[0]}.")
    return found
