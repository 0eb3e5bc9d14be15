"""The word queue's page."""

from collections.abc import Mapping
from typing import Any, Protocol

import flask
from pydantic import BaseModel

from leak_audit.review.desk.protection import protected_app, session_of
from leak_audit.review.words.rows import WordVerdict


class WordAction(BaseModel):
    key: str
    verdict: WordVerdict


class Sitting(Protocol):
    """Nothing that it returns may tell a decoy from a real word, until the decoy is answered."""

    def state(self) -> Mapping[str, Any]: ...

    def act(self, action: WordAction) -> Mapping[str, Any]: ...


def create_word_app(sittings: Mapping[str, Sitting]) -> flask.Flask:
    """`sittings` are by the secret in their link."""
    app = protected_app(sittings, "words.html", "tieout words")

    @app.get("/<secret>/state")
    def state(secret: str) -> flask.Response:
        return flask.jsonify(session_of(sittings, secret).state())

    @app.post("/<secret>/actions")
    def act(secret: str) -> flask.Response:
        return flask.jsonify(session_of(sittings, secret).act(WordAction.model_validate(flask.request.get_json())))

    return app
