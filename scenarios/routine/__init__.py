"""Documents that bear on no matter. There are as many of each genre as the matters have, so a genre tells nothing."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from random import Random

from scenarios.matters.world import World
from scenarios.papers.document import Document
from scenarios.routine.papers import RoutineWriter


def routine_documents(world: World, fewest: int, random: Random) -> Iterator[Document]:
    """Enough to bring the task to `fewest` documents. It may add routine purchases to the books."""
    genres = Counter(document.genre for matter in world.matters for document in matter.documents)
    writer, times = RoutineWriter(world, random), max(1, fewest / genres.total() - 1)
    genres |= Counter(("mail", "workpaper", "note"))  # Every task has each format.
    for genre, count in sorted(genres.items()):
        for _ in range(ceil(count * times)):
            yield writer.write(genre)
