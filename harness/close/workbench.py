"""What the preparer has in front of it: the close, its two pages, and the tables as they stand now."""

import difflib
import weakref
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import polars as pl

from harness.close.claims import corrected
from harness.close.controls import CallRefused
from harness.close.machine import Close
from harness.close.sql import Snapshot
from harness.schema.submission import is_path, source_key
from harness.schema.tables import ALL_IDS, MANUAL, RECORD_IDS, TABLES
from harness.schema.task import Task

PAGES = {"task.md": "task.md", "policy.md": "ledger/policy.md"}
_ID_COLUMNS = {"record", *(column for column, _ in RECORD_IDS.values())}
_SNAPSHOTS_KEPT = 256  # Of all episodes. One that was let go is made again when it is needed.
_HOLDERS: "deque[weakref.ref[Workbench]]" = deque()


def _files(folder: Path) -> dict[str, str]:
    """Each file's path, by its `source_key`. Links are left out."""
    root = folder.resolve()
    held = (path for path in sorted((root / "files").rglob("*")) if path.is_file() and path.resolve() == path)
    return {source_key(name): name for name in (path.relative_to(root).as_posix() for path in held)}


class Workbench:
    def __init__(self, folder: Path) -> None:
        self.folder, self.task = folder, Task.read(folder, packed=True)
        pages = PAGES | {"policy.md": MANUAL} if self.task.has_files else PAGES
        self.pages = {name: (folder / path).read_text("utf-8") for name, path in pages.items()}
        self.files = _files(folder) if self.task.has_files else {}
        self.close = Close(self.task)
        self._due: dict[str, int] = dict(self.task.arrivals)
        self._snapshot: tuple[object, Snapshot] | None = None

    def receive(self, everything: bool = False) -> list[str]:
        """Lets in the late records that are due, and returns their ids."""
        state = self.close.state
        arrived = sorted(record for record, step in self._due.items() if everything or step <= state.step)
        for record in arrived:
            del self._due[record]
        state.late += tuple(arrived)
        return arrived

    @property
    def snapshot(self) -> Snapshot:
        state = self.close.state
        version = len(self._due), sum(entry.booked for entry in state.entries), state.corrections
        if (held := self._snapshot) is None or held[0] != version:
            tables = {name: self._arrived(name) for name in self.task.tables if name != "arrivals"}
            tables["journal"] = pl.concat([tables["journal"], self._booked_lines()])
            if state.corrections:
                tables["claims"] = corrected(self.task, state.corrections)
            self._snapshot = held = version, Snapshot(tables)
            _HOLDERS.append(weakref.ref(self))
            if len(_HOLDERS) > _SNAPSHOTS_KEPT and (oldest := _HOLDERS.popleft()()):
                oldest._snapshot = None
        return held[1]

    @property
    def tables(self) -> Mapping[str, pl.DataFrame]:
        """Without the records that are yet to arrive, and with the preparer's posted entries and corrected claims."""
        return self.snapshot.tables

    def ids(self, tables: Iterable[str] = ALL_IDS) -> set[str]:
        """The ids in these tables, of the task's own records that have arrived."""
        columns = (self.task.tables[name][ALL_IDS[name][0]] for name in tables if name in self.task.tables)
        return {record for column in columns for record in column.to_list()} - self._due.keys()

    def require(self, records: Collection[str], what: str, tables: Iterable[str] = ALL_IDS) -> None:
        """A record that is yet to arrive is refused in the same words as one that does not exist."""
        if unknown := sorted(set(records) - self.ids(tables)):
            raise CallRefused(f"There is no {what} {', '.join(unknown[:10])}. Give ids as the tables show them.")

    def sources(self, given: Collection[str]) -> list[str]:
        """Records and files, each as the task spells it. One that does not exist is refused."""
        paths = {source: self.file(source) for source in given if self.files and is_path(source)}
        self.require(set(given) - paths.keys(), "record")
        return [paths.get(source, source) for source in given]

    def file(self, path: str) -> str:
        """Its path from the task's folder. It is looked up and never followed, so none leads outside `files/`."""
        if source_key(path) not in self.files:
            raise CallRefused(f"There is no file {path}. Give a path as list_files shows it.")
        return self.files[source_key(path)]

    def party(self, given: str | None) -> str | None:
        """In a full close, the token for a token or a display name. One that `parties` lacks is refused."""
        if not self.task.has_files or not given:
            return given
        if token := self.task.party_called(given):
            return token
        close = difflib.get_close_matches(given.title(), self.task.tables["parties"]["name"].to_list())
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise CallRefused(f"There is no party {given}.{hint} query_ledger lists them: SELECT * FROM parties.")

    def _arrived(self, name: str) -> pl.DataFrame:
        frame = self.task.tables[name]
        for column in _ID_COLUMNS.intersection(frame.columns) if self._due else ():
            frame = frame.filter(~pl.col(column).is_in(list(self._due), nulls_equal=True))
        return frame

    def _booked_lines(self) -> pl.DataFrame:
        currency = self.task.terms.currency
        rows = [
            {"voucher_id": entry.entry_id, "line_no": number, "date": entry.adjustment.date, "currency": currency}
            | {"memo": entry.adjustment.memo, "voucher_kind": "ordinary", **line.model_dump()}
            for entry in self.close.state.entries
            if entry.booked
            for number, line in enumerate(entry.adjustment.lines, 1)
        ]
        return pl.DataFrame(rows, schema=TABLES["journal"])
