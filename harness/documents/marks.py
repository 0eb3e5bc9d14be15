"""How text says what a reader would see on the page."""

import itertools
from collections.abc import Iterable

STRUCK = "struck through"
Run = tuple[tuple[str, ...], str]  # The marks on a stretch of text, and the text.


def marked(runs: Iterable[Run]) -> str:
    """Neighbours with the same marks are joined: `pay [struck through: 40] 45`."""
    stretches = itertools.groupby((run for run in runs if run[1]), key=lambda run: run[0])
    joined = ((marks, "".join(text for _, text in own)) for marks, own in stretches)
    return "".join(f"[{', '.join(marks)}: {text}]" if marks and text.strip() else text for marks, text in joined)
