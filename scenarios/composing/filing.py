"""Renders a task's documents and names their files. Neither a name nor its order says what a file is for."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from faults.profiles import SizeProfile
from scenarios.business.records import Account
from scenarios.composing.ledger import Ledger
from scenarios.matters.kind import Matter
from scenarios.papers.document import Document
from scenarios.rendering import File, render_all
from scenarios.routine.statements import statement

_NAMES = range(10_000, 100_000)


@dataclass(frozen=True)
class Filing:
    files: Mapping[str, File]  # By path.
    paths: Mapping[Matter, list[str]]
    statements: Mapping[Account, str]  # The path of each bank account's statement for the month.

    def sources(self, matter: Matter) -> list[str]:
        return [*self.paths[matter], *(path for each in matter.shared for path in self.sources(each))]


def filed(ledger: Ledger, routine: list[Document], size: SizeProfile, random: Random, pictures: bool) -> Filing:
    world = ledger.world
    owned: list[tuple[Matter | Account | None, Document]] = [(None, document) for document in routine]
    owned += [(matter, document) for matter in world.matters for document in matter.documents]
    for account, first, opening, lines in ledger.statements:
        if first == world.business.start:
            owned += [(account, document) for document in statement(world, account, first, opening, lines, random)]
    random.shuffle(owned)
    documents = [document for _, document in owned]
    rendered = render_all(documents, world.business.locale, random, size.marked_share, pictures)
    files, statements, paths = {}, {}, {matter: list[str]() for matter in world.matters}
    for (owner, _), file, name in zip(owned, rendered, random.sample(_NAMES, len(owned)), strict=True):
        files[path := f"files/{file.folder}/{name}{file.rendered.suffix}"] = file
        if isinstance(owner, Matter):
            paths[owner].append(path)
        elif owner:
            statements[owner] = path
    return Filing(dict(sorted(files.items())), paths, statements)
