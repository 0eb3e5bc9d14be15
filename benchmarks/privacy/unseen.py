"""Scores real books whose names someone has listed: with no reviewer, and after the word queue's first rows."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from benchmarks.privacy.trials import Figures, words
from books.export import ReadOptions
from deid.key import Key
from deid.loss import word_loss
from deid.tokens import Vault
from pipeline.intake.onboarding import plan_addition
from pipeline.workspace.home import Workspace

ROWS = 150
NAMES = "names.txt"


@dataclass(frozen=True)
class Tally:
    """Occurrences of words, line by line, in the texts that are not withheld."""

    harmless: Counter[str]
    kept: Counter[str]
    naming: Counter[str]
    left: Counter[str]


def tally(texts: pl.DataFrame, names: list[str]) -> Tally:
    """A word is harmless wherever it is no part of one of the names."""
    mentions = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len)[::-1]), re.I)
    found = Tally(Counter(), Counter(), Counter(), Counter())
    for source, delivered, count in texts.filter(withheld=False).select("source", "delivered", "count").rows():
        every, harmless, shown = (
            Counter(filter(str.isalpha, words(text))) for text in (source, mentions.sub(" ", source), delivered)
        )
        parts = (harmless, harmless & shown, every - harmless, (every - harmless) & (shown - harmless))
        for total, part in zip((found.harmless, found.kept, found.naming, found.left), parts, strict=True):
            total.update({word: times * count for word, times in part.items()})
    return found


def figures(folder: Path) -> Figures:
    """`folder` holds one business's exports, and `names.txt` with each name in them on a line, its own first."""
    names = [name for name in (folder / NAMES).read_text("utf-8").splitlines() if name]
    with tempfile.TemporaryDirectory() as home:
        (workspace := Workspace(Path(home, "home"))).create()
        exports = [path for path in sorted(folder.iterdir()) if path.name != NAMES]
        added = plan_addition(workspace, names[0], exports, ReadOptions(), {"consent": "Benchmark"})
    books, vault = added.intake.books, Vault(Key.generate(), "OP_0123456789abcdef")
    loss = word_loss(books, added.settings, vault)
    alone = tally(loss.texts, names)
    # The reviewer is a script, which keeps a word that is more often harmless than part of a name.
    approved = [word for word in loss.words["word"].head(ROWS) if alone.harmless[word] > alone.naming[word]]
    reviewed = tally(word_loss(books, added.settings, vault, restored=approved).texts, names)
    result: Figures = {}
    for when, each in (("no reviewer", alone), (f"after {ROWS} rows", reviewed)):
        result[f"{folder.name}, {when}: harmless words kept"] = each.kept.total(), each.harmless.total()
        result[f"{folder.name}, {when}: names' words left"] = len(each.left), len(each.naming)
    return result
