"""Renders a task's documents and names their files. Neither a name nor its order says what a file is for."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from harness.schema.dials import Dials, Scatter
from scenarios.business.records import Account, Party
from scenarios.composing.ledger import Ledger
from scenarios.matters.kind import Matter
from scenarios.papers.document import Document
from scenarios.rendering import File, render_all
from scenarios.routine.statements import statement

FILES_BY_SCATTER: Mapping[Scatter, int] = {"together": 1, "apart": 1, "buried": 2}  # Times those of the size.
INBOX = "inbox"
_NAMES = range(10_000, 100_000)


@dataclass(frozen=True)
class Filing:
    files: Mapping[str, File]  # By path.
    paths: Mapping[Matter, list[str]]
    statements: Mapping[Account, str]  # The path of each bank account's statement for the month.

    def sources(self, matter: Matter) -> list[str]:
        return [*self.paths[matter], *(path for each in matter.shared for path in self.sources(each))]


def filed(ledger: Ledger, routine: list[Document], dials: Dials, random: Random, pictures: bool) -> Filing:
    world = ledger.world
    owned: list[tuple[Matter | Account | None, Document]] = [(None, document) for document in routine]
    owned += [(matter, document) for matter in world.matters for document in matter.documents]
    for account, first, opening, lines in ledger.statements:
        if first == world.business.start:
            owned += [(account, document) for document in statement(world, account, first, opening, lines, random)]
    random.shuffle(owned)
    documents = [document for _, document in owned]
    rendered = render_all(documents, world.business.locale, random, dials.presentation, pictures, dials.rare_cues)
    files, statements, paths = {}, {}, {matter: list[str]() for matter in world.matters}
    folders: dict[Party, int] = {}  # Each is named for its first file.
    for (owner, document), file, name in zip(owned, rendered, random.sample(_NAMES, len(owned)), strict=True):
        by_party = folders.setdefault(_concerned(owner, document, world.business.own), name)
        folder = {"together": by_party, "apart": file.folder, "buried": INBOX}[dials.scatter]
        files[path := f"files/{folder}/{name}{file.rendered.suffix}"] = file
        if isinstance(owner, Matter):
            paths[owner].append(path)
        elif owner:
            statements[owner] = path
    return Filing(dict(sorted(files.items())), paths, statements)


def _concerned(owner: Matter | Account | None, document: Document, own: Party) -> Party:
    if not isinstance(owner, Matter):
        return document.recipient if document.issuer == own else document.issuer
    return _concerned(owner.shared[0], document, own) if owner.shared else next(iter(owner.parties), own)
