"""What reviewers have decided in this workspace: an append-only log, the phrases that they reported, and sign-offs."""

import datetime
import hashlib
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import tomlkit
from pydantic import BaseModel

from books.export import SourceFile
from books.problems import BadInput
from leak_audit.signoff import SignOff
from pipeline.atomic import write_private
from pipeline.workspace import Workspace, read_stored

_LEAKS_COMMENT = "Phrases that reviewers reported. Every build replaces them. Delete one that was reported by mistake."


class Decision(BaseModel):
    """One import of verdicts."""

    format_version: Literal[1] = 1
    at: datetime.datetime
    reviewer: str
    tranche: str
    digest: str
    missed_decoys: int
    signed: bool
    cleared: list[str]
    reported: list[str]
    restored: dict[str, list[str]] = {}  # Harmless words that need no token, by operator.


class _Leaks(BaseModel):
    format_version: Literal[1] = 1
    phrases: list[str] = []


@dataclass(frozen=True)
class ReviewLog:
    workspace: Workspace

    @property
    def leaks_file(self) -> Path:
        return self._folder / "leaks.toml"

    @property
    def secret(self) -> bytes:
        return self.workspace.key.derive("sign-off")

    def queue_file(self, tranche: str, reviewer: str) -> Path:
        name = " ".join(reviewer.casefold().split())
        return self._folder / tranche / f"queue-{hashlib.sha256(name.encode()).hexdigest()[:16]}.json"

    def sign_off_file(self, tranche: str) -> Path:
        return self._folder / tranche / "signoff.json"

    def sign_off(self, tranche: str) -> SignOff | None:
        """A leak that anybody has reported in the signed content outweighs the sign-off."""
        sign_off = read_stored(self.sign_off_file(tranche), SignOff)
        return None if sign_off is None or self.has_leak(sign_off.digest) else sign_off

    def has_leak(self, digest: str) -> bool:
        standing = set(self.reported())
        return any(standing.intersection(d.reported) for d in self._decisions() if d.digest == digest)

    def cleared(self) -> set[str]:
        """Only a review that ended in a sign-off clears anything."""
        return {text for decision in self._decisions() if decision.signed for text in decision.cleared}

    def restored(self, operator_token: str) -> list[str]:
        """The words, in lower case, that reviewers found harmless in this operator's books."""
        return sorted({word for d in self._decisions() for word in d.restored.get(operator_token, ())})

    def reported(self) -> list[str]:
        if not self.leaks_file.exists():
            return []
        source = SourceFile(self.leaks_file)
        try:
            return _Leaks.model_validate(tomllib.loads(source.text)).phrases
        except ValueError:
            raise source.refuse("this must be TOML with format_version = 1 and a list of phrases") from None

    def record(self, decision: Decision) -> None:
        if decision.reported:
            self._report(decision.reported)
        log = self._folder / "decisions.jsonl"
        write_private(log, (log.read_bytes() if log.exists() else b"") + f"{decision.model_dump_json()}\n".encode())

    def _report(self, phrases: Iterable[str]) -> None:
        document = tomlkit.document().add(tomlkit.comment(_LEAKS_COMMENT))
        listed = tomlkit.array().multiline(True)
        listed.extend(dict.fromkeys([*self.reported(), *phrases]))
        document.update(format_version=1, phrases=listed)
        write_private(self.leaks_file, tomlkit.dumps(document))

    def _decisions(self) -> Sequence[Decision]:
        log = self._folder / "decisions.jsonl"
        try:
            return (
                [Decision.model_validate_json(line) for line in log.read_bytes().splitlines()] if log.exists() else []
            )
        except ValueError:
            raise BadInput(f"{log} is damaged, or was written by a newer tieout.") from None

    @property
    def _folder(self) -> Path:
        return self.workspace.home / "review"
