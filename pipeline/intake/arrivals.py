"""Exports that arrive in an operator's intake folder. Their names are private, so only counts leave this module."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

from books.export import ReadOptions
from books.problems import BadInput
from pipeline.intake.onboarding import Addition, plan_addition
from pipeline.registers.operators import StoredOperator
from pipeline.workspace.atomic import write_private
from pipeline.workspace.digests import stamp
from pipeline.workspace.errors import Refused, is_machine_fault
from pipeline.workspace.home import Workspace

UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".tmp")
_WHY = ".why.txt"


@dataclass
class Taken:
    added: int = 0
    rejected: int = 0
    vouchers: Counter[str] = field(default_factory=Counter)  # Added, changed and removed.


def waiting(workspace: Workspace, token: str) -> list[Path]:
    """Oldest first. A link could lead to another operator's books, so it is no arrival."""
    files = [path for path in workspace.intake(token).glob("[!.~]*") if path.is_file() and not path.is_symlink()]
    return sorted((p for p in files if p.suffix.lower() not in UNFINISHED), key=lambda p: (p.stat().st_mtime_ns, p))


def rejected(workspace: Workspace, token: str) -> list[Path]:
    return [path for path in workspace.intake(token).glob("rejected/*") if not path.name.endswith(_WHY)]


def arrival_stamp(workspace: Workspace, token: str) -> str | None:
    """Changes while anything in the folder is being written. None if no file waits."""
    try:
        return stamp(workspace.intake(token)) if waiting(workspace, token) else None
    except FileNotFoundError:  # A file was renamed meanwhile.
        return None


def take_arrivals(workspace: Workspace, operator: StoredOperator) -> Taken:
    """Files that arrive together are added together. One that cannot be added is set aside, and stops no other."""
    operator.layers()  # If what is stored cannot be read, no new file is to blame.
    taken, files = Taken(), waiting(workspace, operator.token)
    seen = {path: _state(path) for path in files}

    def add(group: list[Path], addition: Addition | str) -> None:
        if isinstance(addition, str):
            _reject(group[0], addition)
            taken.rejected += 1
            return
        addition.save(workspace)
        taken.added += len(group)
        taken.vouchers.update(asdict(addition.changes))
        for path in group:
            if _state(path) == seen[path]:  # Its bytes are kept with the operator.
                path.unlink()

    if files and not isinstance(together := _plan(workspace, operator, files), str):
        add(files, together)
        return taken
    for path in list(files):
        if isinstance(alone := _plan(workspace, operator, [path]), str):
            add([path], alone)
            files.remove(path)
    if files and not isinstance(together := _plan(workspace, operator, files), str):
        add(files, together)
    else:  # They overlap, so each replaces what the one before it said.
        for path in files:
            add([path], _plan(workspace, operator, [path]))
    return taken


def _plan(workspace: Workspace, operator: StoredOperator, files: list[Path]) -> Addition | str:
    """Or why the files cannot be added."""
    try:
        addition = plan_addition(workspace, operator.settings.name, files, ReadOptions(), {})
    except (BadInput, Refused) as error:
        return str(error)
    except Exception as error:
        if is_machine_fault(error):
            raise
        return workspace.keep_failure(error)
    if addition.stored.token != operator.token:
        raise Refused(f"`name` was changed in the operator.toml of {operator.token}. Set it back.")
    return addition


def _state(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _reject(path: Path, why: str) -> None:
    folder = path.parent / "rejected"
    names = (folder / (f"{number}-{path.name}" if number > 1 else path.name) for number in count(1))
    place = next(name for name in names if not name.exists())
    write_private(place.with_name(place.name[:200] + _WHY), why + "\n")
    path.rename(place)
