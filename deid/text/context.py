"""The pieces of some texts in order, for rules that ask what stands beside each one."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

NAME_WORDS = 4  # How far a name reaches from the word that gives it away.


@dataclass(frozen=True)
class PiecesInOrder:
    """Each column of `traits.py` is a test by its name, true or false for every piece. So is each result here."""

    frame: pl.DataFrame

    def __getitem__(self, trait: str) -> pl.Series:
        return self.frame[trait]

    @cached_property
    def content(self) -> pl.Series:
        """The words that could be part of a name that is not known."""
        return self["word"] & ~self["grammar"] & ~self["month"] & ~self["named"]

    @cached_property
    def everyday(self) -> pl.Series:
        return self.content & ~self["term"]

    @cached_property
    def free(self) -> pl.Series:
        """The content that no approved phrase vouches for."""
        return self.content & ~self["phrased"]

    @cached_property
    def nameable(self) -> pl.Series:
        """The free words, less those that a bank adds after a payee: "DD", or "ref" before a number."""
        label = self["label"] & self.after(self["numeric"], "in_date")
        return self.free & ~label & ~(self["channel"] & self.shouted & ~self["label"])

    @cached_property
    def spending(self) -> pl.Series:
        """The words that end a kind of spending or a document's title, and hardly ever a name."""
        return self["head"] | self["never_name"] | self["periodic"] | self["label"]

    @cached_property
    def shouted(self) -> pl.Series:
        return self["word"] & self["capitalised"] & ~self["titled"]

    @cached_property
    def plain(self) -> pl.Series:
        return self["word"] & ~self["capitalised"]

    def before(self, test: pl.Series, gap: str | None = None) -> pl.Series:
        """Whether the previous piece passes the test, across this kind of gap. Each text's end piece passes none."""
        if not test.any():  # Most rules find nothing in most books.
            return test
        passes = (test & ~self["end"]).shift(1, fill_value=False)
        return passes & self[gap] if gap else passes

    def after(self, test: pl.Series, gap: str) -> pl.Series:
        return (test & self[gap]).shift(-1, fill_value=False) & ~self["end"] if test.any() else test

    def beside(self, test: pl.Series, gap: str) -> pl.Series:
        return self.before(test, gap) | self.after(test, gap)

    def backwards(self, anchor: pl.Series, through: pl.Series, words: int = NAME_WORDS) -> pl.Series:
        """The unbroken run of `through` that leads up to each anchor."""
        reached = through & self.after(anchor, "in_name")
        return reached | self.backwards(reached, through, words - 1) if words > 1 and reached.any() else reached

    def forwards(self, anchor: pl.Series, through: pl.Series, words: int = NAME_WORDS - 1) -> pl.Series:
        reached = through & self.before(anchor, "in_name")
        return reached | self.forwards(reached, through, words - 1) if words > 1 and reached.any() else reached

    def in_text(self, test: pl.Series) -> pl.Series:
        """Whether any piece of the same text passes."""
        return self._count(test, self["text"]) > 0 if test.any() else test

    def in_clause(self, test: pl.Series) -> pl.Series:
        """How many pieces pass between the same marks of punctuation."""
        return self._count(test, self._clauses)

    @cached_property
    def _clauses(self) -> pl.Series:
        return (self["breaks"] | self["end"].shift(1, fill_value=True)).cum_sum() - 1

    def _count(self, test: pl.Series, groups: pl.Series) -> pl.Series:
        """`groups` count up from 0."""
        at_the_end = test.cum_sum().filter(groups.ne_missing(groups.shift(-1)))
        return (at_the_end - at_the_end.shift(1, fill_value=0)).gather(groups)
