"""The review desk: a local web app. Each reviewer's secret link leads to their own session."""

import hmac
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, Protocol

import flask
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException

from books.problems import BadInput
from leak_audit.review.context import Context

HOST = "127.0.0.1"
_STATIC = Path(__file__).with_name("static")
_MAX_REQUEST_BYTES = 2**16
_POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_DESK_POLICY = f"{_POLICY}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Stale(Exception):
    """The page shows an attempt that has ended."""


class ReviewerAction(BaseModel):
    action: Literal["clear", "leak", "reveal", "restore", "finish", "again", "rebuild"]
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
    app = flask.Flask(__name__, static_folder=None)
    # The host check stops a site that points its own name at this computer.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=_MAX_REQUEST_BYTES)

    def session(secret: str) -> Session:
        found = [each for known, each in seats.items() if hmac.compare_digest(known.encode(), secret.encode())]
        return found[0] if found else flask.abort(404)

    @app.before_request
    def refuse_other_sites() -> None:
        request = flask.request
        if request.method == "POST" and request.origin != request.host_url.rstrip("/"):
            flask.abort(403)

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers.setdefault("Content-Security-Policy", _DESK_POLICY)
        response.headers.update(_HEADERS)
        return response

    @app.get("/<secret>/")
    @app.get("/<secret>/<any(desk.js, desk.css, view.js):name>")
    def page(secret: str, name: str = "desk.html") -> flask.Response:
        session(secret)
        return flask.send_from_directory(_STATIC, name)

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
        response.headers["Content-Security-Policy"] = f"{_POLICY}; style-src 'unsafe-inline'"
        return response

    @app.post("/<secret>/actions")
    def act(secret: str) -> flask.Response:
        return flask.jsonify(session(secret).act(ReviewerAction.model_validate(flask.request.get_json())))

    app.register_error_handler(BadInput, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(ValidationError, lambda _: ({"error": "The desk cannot read this request."}, 400))
    app.register_error_handler(Stale, lambda _: ({"error": "This attempt has ended."}, 409))
    app.register_error_handler(404, lambda _: ("Open the whole link that `tieout review` printed this time.", 404))
    # Flask would log the link's secret, and a library's error may quote the books.
    app.register_error_handler(HTTPException, lambda error: error)
    app.register_error_handler(Exception, lambda error: ({"error": f"The desk failed: {type(error).__name__}."}, 500))
    return app
