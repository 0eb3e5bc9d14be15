"""Serves a web application on loopback, from a thread."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from wsgiref.types import WSGIApplication

from werkzeug.serving import WSGIRequestHandler, make_server

from harness.schema.results import HarnessError


class _Quiet(WSGIRequestHandler):
    """Addresses hold what an agent searched for, so they are not logged."""

    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: object) -> None:
        pass


@contextmanager
def serving(app: WSGIApplication, port: int = 0) -> Iterator[str]:
    """Gives the server's address."""
    try:
        listener = socket.create_server(("127.0.0.1", port))  # Werkzeug would end the process if this failed.
    except OSError as error:
        raise HarnessError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    with listener:
        server = make_server("127.0.0.1", port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno())
    thread = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
