import base64
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipeline.orchestration.daemon import notices
from pipeline.workspace.home import Workspace, progress


@pytest.fixture
def notify(tmp_path, monkeypatch):
    """Sends a notice to a server whose /old has moved to /new. Gives the requests that came, and the warnings."""
    requests, warnings = [], []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            requests.append((self.command, self.path, self.headers["Authorization"]))
            self.send_response(301 if self.path == "/old" else 200)
            self.send_header("Location", "/new")
            self.end_headers()

        def do_GET(self):
            self.do_POST()

    def send(address):
        workspace = Workspace(tmp_path)
        workspace.settings_file.write_text(f'[daemon]\nwebhook = "{address.format(server.server_port)}"')
        notices.notify(workspace, "released", "text")
        return requests, warnings

    monkeypatch.setattr(notices, "PAUSES", (0,))
    monkeypatch.setattr(progress, "warning", lambda text, *values: warnings.append(text % values))
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield send
        server.shutdown()


def test_a_webhook_that_has_moved_is_reported(notify):
    requests, (warning,) = notify("http://127.0.0.1:{}/old")
    assert requests == [("POST", "/old", None)]
    assert "(301). It has moved" in warning


def test_a_user_and_password_in_the_address_log_in(notify):
    login = f"Basic {base64.b64encode(b'ann:p@ss').decode()}"
    assert notify("http://ann:p%40ss@127.0.0.1:{}/new") == ([("POST", "/new", login)], [])
