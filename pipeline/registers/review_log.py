"""What reviewers have decided in this workspace: an append-only log, the phrases that they reported, and sign-offs."""

import datetime
import hashlib
import json
import os
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import tomlkit
from pydantic import BaseModel, Field, TypeAdapter

from books.export import SourceFile
from books.problems import BadInput
from books.vocabulary import words_of
from leak_audit.known.inert import mask_all
from leak_audit.known.originals import phrases_held
from leak_audit.review.audit_report import audit_report
from leak_audit.review.queue import Past, Queue
from leak_audit.review.signoff import SignOff
from leak_audit.review.verdicts import Verdict
from pipeline.registers.operators import StoredOperator, stored_operators
from pipeline.registers.word_log import word_log
from pipeline.workspace.atomic import write_private
from pipeline.workspace.home import Workspace
from pipeline.workspace.settings import Section
from pipeline.workspace.stored import read_stored

_LEAKS_COMMENT = "Phrases that reviewers reported. Every build replaces them. Delete one that was reported by mistake."


class ReviewSettings(Section):
    table = "review"

    reviewers: Literal[1, 2] = 1
    min_words_kept_percent: int = Field(default=0, ge=0, le=100)


class _Entry(BaseModel):
    format_version: Literal[1] = 1
    at: datetime.datetime = Field(default_factory=lambda: datetime.datetime.now(datetime.UTC).replace(microsecond=0))
    reviewer: str
    tranche: str
    digest: str
    attempt: str
    operators: list[str]  # Those in the tranche.


class ItemAnswer(_Entry):
    """One thing done to one item. A later step on the same item overrules an earlier one."""

    action: Literal["clear", "leak", "restore"]
    item_id: str
    leak_text: str = ""
    restored: dict[str, list[str]] = {}


class Decision(_Entry):
    """The end of an attempt. Only one with every decoy caught clears or restores anything."""

    action: Literal["finish"] = "finish"
    missed_decoys: int = 0
    signed: bool = False
    cleared: list[str] = []
    words: list[str] = []
    keys: list[str] = []  # Of the items that were cleared.
    reported: list[str] = []
    leaks: dict[str, bool] = {}  # The key of each item that was called a leak, and whether it was in the sample.
    restored: dict[str, list[str]] = {}  # Harmless words that need no token, by operator.


_ENTRY: TypeAdapter[ItemAnswer | Decision] = TypeAdapter(
    Annotated[ItemAnswer | Decision, Field(discriminator="action")]
)


class _Leaks(BaseModel):
    format_version: Literal[1] = 1
    phrases: list[str] = []


def person(reviewer: str) -> str:
    """Case and spacing make no second reviewer."""
    return " ".join(reviewer.casefold().split())


@dataclass(frozen=True)
class ReviewLog:
    workspace: Workspace

    @property
    def leaks_file(self) -> Path:
        return self._folder / "leaks.toml"

    @property
    def secret(self) -> bytes:
        return self.workspace.key.derive("sign-off")

    @property
    def required(self) -> int:
        return ReviewSettings.read(self.workspace).reviewers

    def queue_file(self, tranche: str, reviewer: str) -> Path:
        return self._folder / tranche / f"queue-{hashlib.sha256(person(reviewer).encode()).hexdigest()[:16]}.json"

    def open_queues(self, tranche: str) -> list[Queue]:
        paths = sorted((self._folder / tranche).glob("queue-*.json"))
        return [queue for path in paths if (queue := read_stored(path, Queue))]

    def sign_off_file(self, tranche: str) -> Path:
        return self._folder / tranche / "signoff.json"

    def report_file(self, tranche: str) -> Path:
        """The audit report as HTML. Its JSON stands beside it."""
        return self._folder / tranche / "audit.html"

    def sign_off(self, tranche: str) -> SignOff | None:
        """Only one that nothing stands against."""
        return None if self.objection(tranche) else read_stored(self.sign_off_file(tranche), SignOff)

    def objection(self, tranche: str) -> str | None:
        """Why a sign-off that exists does not count."""
        if (sign_off := read_stored(self.sign_off_file(tranche), SignOff)) is None:
            return None
        if leak := self.leak_against(tranche):
            return leak
        if (signed := len(sign_off.signatures)) < self.required:
            return f"{signed} of the {self.required} reviewers that settings.toml asks for has signed"
        return None

    def leak_against(self, tranche: str) -> str | None:
        """A leak that stands against the content that was signed."""
        if (sign_off := read_stored(self.sign_off_file(tranche), SignOff)) is None:
            return None
        if self.has_leak(sign_off.digest):
            return "nobody has signed off on this tranche since a leak was reported in it"
        for queue in self.open_queues(tranche):
            marked = (verdict.is_leak and verdict.item.reason != "decoy" for verdict in self.verdicts(queue).values())
            if any(marked) and not self.decision_on(queue):
                return "a reviewer has marked a leak, and has not finished"
        return None

    def has_leak(self, digest: str) -> bool:
        return bool(self.reported_in(digest))

    def reported_in(self, digest: str, reviewer: str | None = None) -> set[str]:
        """The phrases that were reported in this content and still stand; if a `reviewer` is given, by them alone."""
        decisions = self.decisions()
        others = [d for d in decisions if reviewer is not None and person(d.reviewer) != person(reviewer)]
        phrases = {phrase for d in decisions if d.digest == digest for phrase in d.reported}
        return phrases.intersection(self.reported()).difference(*(d.reported for d in others))

    def take_back(self, phrases: Collection[str]) -> None:
        self._write_leaks(phrase for phrase in self.reported() if phrase not in phrases)

    def write_audit(self, tranche: str, digest: str | None) -> None:
        """Makes the audit report say what holds for a candidate with this digest, or for none."""
        if sign_off := read_stored(self.sign_off_file(tranche), SignOff):
            void = None if sign_off.digest == digest else "the tranche has been built again since"
            void = "a leak has been reported in this content" if self.has_leak(sign_off.digest) else void
            for name, text in audit_report(sign_off, self.required, void).items():
                write_private(self.report_file(tranche).with_name(name), text)

    def void_cause(self, tranche: str) -> str | None:
        """As the audit report has it, which spares reading the candidate."""
        report = self.report_file(tranche).with_suffix(".json")
        return json.loads(report.read_bytes()).get("void") if report.exists() else None

    def decision_on(self, queue: Queue) -> Decision | None:
        return next((entry for entry in self._entries(queue.attempt) if isinstance(entry, Decision)), None)

    def cleared(self) -> set[str]:
        """The strings, masked, that enough reviewers have cleared."""
        return self._agreed(lambda decision: mask_all(decision.cleared), None)

    def past(self, tranche: str, reviewer: str) -> Past:
        own = [d for d in self.decisions() if person(d.reviewer) == person(reviewer) and d.tranche == tranche]
        flags = self._agreed(lambda decision: mask_all(decision.cleared), reviewer)
        return Past(flags, self._agreed(lambda d: d.words, reviewer), {key for d in own for key in d.keys})

    def _agreed(self, part: Callable[[Decision], Iterable[str]], reviewer: str | None) -> set[str]:
        by_person = defaultdict[str, set[str]](set)
        for decision in self.decisions():
            by_person[person(decision.reviewer)].update(part(decision))
        votes, required = Counter(text for texts in by_person.values() for text in texts), self.required
        return {text for text, count in votes.items() if count >= required} | by_person[person(reviewer or "")]

    def restored(self, operator_token: str) -> list[str]:
        """The words, in lower case, that reviewers approved in this operator's word queue or at the desk.

        The latest answer on a word counts, and a reported leak outranks it.
        """
        answers = word_log(self.workspace, operator_token)
        hidden = {answer.row.word: answer.at for answer in answers.given("hide")}
        words = {answer.row.word for answer in answers.given("keep")}
        for decision in self.decisions():
            chosen = decision.restored.get(operator_token, ())
            words.update(word for word in chosen if word not in hidden or hidden[word] < decision.at)
        return sorted(words.difference(*map(words_of, self.reported())))

    def reported(self) -> list[str]:
        if not self.leaks_file.exists():
            return []
        source = SourceFile(self.leaks_file)
        try:
            return _Leaks.model_validate(tomllib.loads(source.text)).phrases
        except ValueError:
            raise source.refuse("this must be TOML with format_version = 1 and a list of phrases") from None

    def steps(self, queue: Queue) -> list[ItemAnswer]:
        return [entry for entry in self._entries(queue.attempt) if isinstance(entry, ItemAnswer)]

    def verdicts(self, queue: Queue) -> dict[str, Verdict]:
        """The latest on each item that has one."""
        items, steps = {item.item_id: item for item in queue.items}, self.steps(queue)
        marks = (step for step in steps if step.action in ("clear", "leak") and step.item_id in items)
        return {step.item_id: Verdict(items[step.item_id], step.action == "leak", step.leak_text) for step in marks}

    def decisions(self) -> list[Decision]:
        return [entry for entry in self._entries("finish") if isinstance(entry, Decision)]

    def record(self, *entries: ItemAnswer | Decision) -> None:
        if reported := [phrase for entry in entries if isinstance(entry, Decision) for phrase in entry.reported]:
            self._write_leaks([*self.reported(), *reported])
        self._log.parent.mkdir(0o700, exist_ok=True)
        with os.fdopen(os.open(self._log, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "r+b") as file:
            if (size := file.seek(0, os.SEEK_END)) and os.pread(file.fileno(), 1, size - 1) != b"\n":
                file.truncate(self._log.read_bytes().rfind(b"\n") + 1)  # A write that a crash cut short.
            file.write(_lines(entries))
            file.flush()
            os.fsync(file.fileno())

    def forget(self, operator: StoredOperator) -> None:
        """Takes out all that came from an operator's books. A reported phrase stays if another's exports hold it."""
        token, phrases = operator.token, self.reported()
        gone = _held(operator, phrases)
        for other in stored_operators(self.workspace):
            if other.token != token and gone:
                gone -= _held(other, gone)
        entries = self._entries()
        for entry in entries:
            entry.restored.pop(token, None)
            if isinstance(entry, Decision):
                entry.reported = [phrase for phrase in entry.reported if phrase in phrases and phrase not in gone]
                if token in entry.operators:
                    entry.cleared, entry.words = [], []
            elif token in entry.operators:
                entry.leak_text = ""
        if entries:
            write_private(self._log, _lines(entries))
        if gone:
            self._write_leaks(phrase for phrase in phrases if phrase not in gone)

    def _write_leaks(self, phrases: Iterable[str]) -> None:
        document = tomlkit.document().add(tomlkit.comment(_LEAKS_COMMENT))
        listed = tomlkit.array().multiline(True)
        listed.extend(dict.fromkeys(phrases))
        document.update(format_version=1, phrases=listed)
        write_private(self.leaks_file, tomlkit.dumps(document))

    def _entries(self, holding: str = "") -> list[ItemAnswer | Decision]:
        """A line counts once its end is written."""
        lines = self._log.read_bytes().split(b"\n")[:-1] if self._log.exists() else []
        try:
            return [_ENTRY.validate_json(x) for x in lines if holding.encode() in x or not x.endswith(b"}")]
        except ValueError:
            raise BadInput(f"{self._log} is damaged, or was written by a newer tieout.") from None

    @property
    def _log(self) -> Path:
        return self._folder / "decisions.jsonl"

    @property
    def _folder(self) -> Path:
        return self.workspace.home / "review"


def _lines(entries: Iterable[ItemAnswer | Decision]) -> bytes:
    return "".join(f"{entry.model_dump_json()}\n" for entry in entries).encode()


def _held(operator: StoredOperator, phrases: Iterable[str]) -> set[str]:
    """Exports that cannot be read may hold anything."""
    try:
        return phrases_held([layer.export for layer in operator.layers()], list(phrases))
    except BadInput:
        return set(phrases)
