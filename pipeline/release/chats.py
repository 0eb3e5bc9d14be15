"""Which episodes of models may ship: those that passed, and that the scans and a reviewer cleared."""

import datetime
import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import SystemRandom
from typing import Literal

import polars as pl
from pydantic import BaseModel

from books.problems import BadInput
from harness.calibration.content import Content
from harness.calibration.results.runs import runs_under
from harness.calibration.results.trajectories import read_trajectory
from harness.schema.records import Record
from leak_audit.known.inert import mask_all
from leak_audit.layers.known_originals import KnownOriginals
from leak_audit.layers.presidio import Presidio
from leak_audit.review.queue import Coverage, Item, Queue, with_decoys
from leak_audit.review.sheet import read_sheet, render_sheet
from leak_audit.scanning.scan import scan
from pipeline.release.difficulty import calibration_folder, names_an_identity
from pipeline.scans.scanning import scanner
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.stored import read_stored, write_stored
from tranches.exports.chat import ChatEpisode
from tranches.fixed import json_strings

# Words outside the vocabulary are a model's everyday ones, so a reviewer takes the place of that layer.
LAYERS = [KnownOriginals.name, Presidio.name]
_LIKE_CODE = "looks like URL"  # As `pl.col` does. The reviewer reads these.


class _Reading(BaseModel):
    reviewer: str
    at: datetime.datetime
    lines: int


class _Review(BaseModel):
    format_version: Literal[1] = 1
    is_leak: dict[str, bool] = {}  # By the key of a line that was read.
    readings: list[_Reading] = []
    open: Queue | None = None


def passing_episodes(workspace: Workspace, tranche: str, folder: Path, records: Sequence[Record]) -> list[ChatEpisode]:
    """At tasks as they were released."""
    content = Content(folder)
    splits = {content.task_sha256(record.instance_id): record.split for record in records}
    episodes = []
    for run in runs_under(calibration_folder(workspace, tranche)):
        if names_an_identity(workspace, run.setup.model, run.setup.name):
            progress.info("A run is left out, since its model is called by a name from an operator's books")
            continue
        for attempt in run.attempts:
            if attempt.passed and attempt.trajectory and (split := splits.get(attempt.task_sha256 or "")):
                episodes.append(ChatEpisode(read_trajectory(run.folder / attempt.trajectory), run.folder, split))
    return episodes


def scanned(workspace: Workspace, episodes: Sequence[ChatEpisode]) -> list[ChatEpisode]:
    """Those in which the scans find nothing. What was shown to the model is held to the operators' names alone."""
    known = scanner(workspace)
    # A lone word of the exports that is nobody's name, such as "their", stands in any prose.
    telling = known.originals.filter((pl.col("sort") != "other") | pl.col("solid").str.contains("[0-9]"))
    originals = KnownOriginals(telling, replace(known.words, wording=known.wording))

    def is_clean(some: Sequence[ChatEpisode]) -> bool:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "all", "0")).mkdir(parents=True)
            (folder / "0.json").write_text(json.dumps([line for each in some for line in _written(each)]))
            shown = [message.text for each in some for message in each.trajectory.messages]
            (folder.parent / "1.json").write_text(json.dumps(shown))
            for picture in {picture for each in some for picture in each.pictures}:
                shutil.copyfile(picture, folder.parent / picture.name)
            patterns = scan(folder, [Presidio()], known.fixed, wording=known.wording).leaks
            names = scan(folder.parent, [originals], known.fixed, ocr=known.ocr_cache, wording=known.wording).findings
        return not names and all(finding.cause == _LIKE_CODE for finding in patterns)

    def clean(some: Sequence[ChatEpisode]) -> list[ChatEpisode]:
        """A scan says where a string first stands, so the episodes are halved until each finding has its own."""
        if not some or is_clean(some):
            return list(some)
        return [*clean(some[: len(some) // 2]), *clean(some[len(some) // 2 :])] if len(some) > 1 else []

    return clean(episodes)


@dataclass(frozen=True)
class ChatReview:
    """Each distinct line that a model wrote is read once, among invented leaks."""

    workspace: Workspace
    tranche: str
    episodes: Sequence[ChatEpisode]

    def unread(self) -> dict[str, str]:
        """By key."""
        read = self._stored().is_leak
        return {key: line for each in self.episodes for key, line in _lines(each).items() if key not in read}

    def cleared(self) -> list[ChatEpisode]:
        read = self._stored().is_leak
        return [each for each in self.episodes if not any(read.get(key, True) for key in _lines(each))]

    def write_sheet(self, path: Path, reviewer: str) -> int:
        """Gives the number of its rows."""
        known, items = scanner(self.workspace), [Item(text=t, key=k, reason="flag") for k, t in self.unread().items()]
        mixed = with_decoys(items, ["en"], known.words.may_stay, SystemRandom(), known.wording.coined)
        coverage = Coverage(layers=LAYERS, counts={})
        queue = Queue(attempt="", digest="", reviewer=reviewer, operators=[], risk="", coverage=coverage, items=mixed)
        path.write_bytes(render_sheet(queue).encode())
        write_stored(self._file, self._stored().model_copy(update={"open": queue}))
        return len(mixed)

    def take_sheet(self, path: Path, reviewer: str) -> None:
        """A reported leak stands even where a missed decoy voids the rest."""
        if not (queue := (review := self._stored()).open):
            raise BadInput(f"{path} exists, and no sheet awaits its verdicts. Name a new file.")
        verdicts = read_sheet(path, queue)
        missed = sum(verdict.item.reason == "decoy" and not verdict.is_leak for verdict in verdicts)
        real = [verdict for verdict in verdicts if verdict.item.reason != "decoy"]
        review.is_leak |= {verdict.item.key: verdict.is_leak for verdict in real if verdict.is_leak or not missed}
        reading = _Reading(reviewer=reviewer, at=datetime.datetime.now(datetime.UTC), lines=len(real))
        review.readings += [] if missed else [reading]
        write_stored(self._file, review.model_copy(update={"open": None}))
        if missed:
            raise Refused(f"{missed} invented leaks were cleared, which voids the review. Begin again with a new file.")

    def _stored(self) -> _Review:
        return read_stored(self._file, _Review) or _Review()

    @property
    def _file(self) -> Path:
        return calibration_folder(self.workspace, self.tranche) / "chat_review.json"


def _written(episode: ChatEpisode) -> Iterator[str]:
    for message in episode.trajectory.messages:
        if message.role == "assistant":
            calls = [[call.name, call.arguments] for call in message.calls]
            yield from json_strings([message.text, message.reasoning, calls])


def _lines(episode: ChatEpisode) -> dict[str, str]:
    """Those that hold a letter, by a key that is the same where only tokens, dates and amounts differ."""
    lines = list(dict.fromkeys(line.strip() for text in _written(episode) for line in text.splitlines()))
    forms = zip(mask_all(lines), lines, strict=True)
    return {hashlib.sha256(form.encode()).hexdigest()[:32]: line for form, line in forms if any(map(str.isalpha, form))}
