"""Serves a reviewer's pages on loopback."""

import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager

import flask
from werkzeug.serving import WSGIRequestHandler, make_server

from books.problems import BadInput
from leak_audit.review.desk import HOST


class _Silent(WSGIRequestHandler):
    def log(self, *args: object) -> None:
        """A logged request would show the link's secret."""


@contextmanager
def serving(app: flask.Flask, port: int) -> Iterator[str]:
    """Yields the address."""
    try:
        server = make_server(HOST, port, app, threaded=True, request_handler=_Silent)
    except SystemExit:  # Werkzeug's answer to a port that it cannot have.
        raise BadInput(f"Port {port} cannot be used. Name another with --port, or leave that out.") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://{HOST}:{server.port}"
    finally:
        server.shutdown()


def wait_for_ctrl_c(link: str, open_browser: bool) -> None:
    """Ends only by raising KeyboardInterrupt."""
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    while True:  # Once Polars has its signal handler in place, Ctrl-C does not end an endless wait.
        time.sleep(0.2)
