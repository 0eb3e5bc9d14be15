"""The review desk: a local web app. Each reviewer's secret link leads to their own session."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Literal, Protocol

import flask
from pydantic import BaseModel, Field

from leak_audit.review.context import Context
from leak_audit.review.desk.protection import HOST as HOST
from leak_audit.review.desk.protection import POLICY, protected_app, session_of
from leak_audit.review.desk.protection import Stale as Stale


class ReviewerAction(BaseModel):
    action: Literal["clear", "leak", "reveal", "restore", "finish", "again", "rebuild", "take_back"]
    item_id: str = ""
    leak_text: str = ""
    words: list[str] = Field([], max_length=100)
    accepts_risk: bool = False


class Session(Protocol):
    """One reviewer's side of a review. Nothing that it returns may tell a decoy from a real item."""

    def state(self) -> Mapping[str, Any]: ...

    def context(self, item_id: str) -> Context: ...

    def picture(self, item_id: str) -> Path: ...

    def drawn_page(self, item_id: str, number: int) -> bytes: ...

    def report(self, suffix: str) -> Path: ...

    def act(self, action: ReviewerAction) -> Mapping[str, Any]: ...


def create_app(seats: Mapping[str, Session]) -> flask.Flask:
    """`seats` holds the sessions, by the secret in their link."""
    app, session = protected_app(seats, "desk.html", "tieout review"), partial(session_of, seats)

    @app.get("/<secret>/state")
    def state(secret: str) -> flask.Response:
        return flask.jsonify(session(secret).state())

    @app.get("/<secret>/items/<item_id>")
    def context(secret: str, item_id: str) -> flask.Response:
        return flask.jsonify(asdict(session(secret).context(item_id)))

    @app.get("/<secret>/items/<item_id>/picture")
    def picture(secret: str, item_id: str) -> flask.Response:
        return flask.send_file(session(secret).picture(item_id))

    @app.get("/<secret>/items/<item_id>/pages/<int:number>")
    def drawn_page(secret: str, item_id: str, number: int) -> flask.Response:
        return flask.Response(session(secret).drawn_page(item_id, number), mimetype="image/png")

    @app.get("/<secret>/audit.<any(html, json):suffix>")
    def report(secret: str, suffix: str) -> flask.Response:
        path = session(secret).report(f".{suffix}")
        response = flask.send_file(path) if path.exists() else flask.abort(404)
        response.headers["Content-Security-Policy"] = f"{POLICY}; style-src 'unsafe-inline'"
        return response

    @app.post("/<secret>/actions")
    def act(secret: str) -> flask.Response:
        return flask.jsonify(session(secret).act(ReviewerAction.model_validate(flask.request.get_json())))

    return app
