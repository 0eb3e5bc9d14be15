"""One reviewer's sitting at the word queue, in a browser. Each answer is stored at once."""

import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from books.problems import BadInput
from leak_audit.review.desk import Stale
from leak_audit.review.desk.word_page import WordAction, create_word_app
from leak_audit.review.words.rows import VERDICTS
from pipeline.review.serving import serving
from pipeline.review.word_queue import open_words, take_answer
from pipeline.workspace.home import Workspace


class WordSession:
    def __init__(self, workspace: Workspace, token: str, reviewer: str) -> None:
        self._workspace, self._token, self._reviewer = workspace, token, reviewer
        self._turn = threading.Lock()  # The workspace's lock is shared by this process's threads.
        self._open()

    def _open(self) -> None:
        with self._workspace.locked():
            self._queue = open_words(self._workspace, self._token)
        self._rows, self._verdicts = self._queue.rows, dict(self._queue.verdicts)

    @contextmanager
    def serving(self, port: int) -> Iterator[str]:
        """Yields the link."""
        secret = secrets.token_urlsafe(24)
        with serving(create_word_app({secret: self}), port) as address:
            yield f"{address}/{secret}/"

    def state(self) -> Mapping[str, Any]:
        queue = self._queue
        rows = [
            row.model_dump() | {"key": key, "verdict": self._verdicts.get(key), "earlier": queue.verdicts.get(key)}
            for key, row in self._rows.items()
        ]
        who = {"operator": self._token, "reviewer": self._reviewer}
        return who | {"kept": queue.kept, "total": queue.total, "rows": rows}

    def act(self, action: WordAction) -> Mapping[str, Any]:
        with self._turn, self._workspace.locked():
            if (row := self._rows.get(action.key)) is None or not self._workspace.operator(self._token).exists():
                raise Stale
            if action.verdict not in VERDICTS[row.kind]:
                raise BadInput(f"The verdict must be {' or '.join(VERDICTS[row.kind])}.")
            voided = take_answer(self._workspace, self._token, self._reviewer, row, action.verdict)
            if voided is None:
                self._verdicts[row.key] = action.verdict
            else:
                self._open()
            return {"voided": voided}
