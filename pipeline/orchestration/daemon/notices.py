"""What the daemon tells people: a line in its log, and a JSON object posted to the webhook."""

import base64
import datetime
import http.client
import json
import time
import urllib.parse
import urllib.request
import uuid

from pydantic import HttpUrl, NonNegativeInt, PositiveInt

from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.settings import Section

PAUSES = (0, 2, 15)  # Seconds before each try.
_TIMEOUT_SECONDS = 10


class Daemon(Section):
    table = "daemon"

    poll_seconds: PositiveInt = 30
    settle_seconds: NonNegativeInt = 120
    release: bool = True
    webhook: HttpUrl | None = None


def notify(workspace: Workspace, event: str, text: str, **details: object) -> None:
    """None of it may quote the books. A webhook that is down stops no work."""
    progress.info("%s: %s", event, text)
    if (webhook := Daemon.read(workspace).webhook) is None:
        return
    at = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    notice = {"format_version": 1, "id": uuid.uuid4(), "at": at, "event": event, "text": text, **details}
    body = json.dumps(notice, default=str).encode()
    for pause in PAUSES:
        time.sleep(pause)
        try:
            _post(webhook, body)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "code", type(error).__name__)  # Not its text: the address is a secret.
        else:
            return
    moved = " It has moved: put its new address in settings.toml." if cause in range(300, 400) else ""
    progress.warning(
        "The webhook did not take that notice (%s).%s `tieout status` shows where things stand.", cause, moved
    )


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would follow one with a GET that has no body, and take the password along."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _post(webhook: HttpUrl, body: bytes) -> None:
    address, headers = urllib.parse.urlsplit(str(webhook)), {"Content-Type": "application/json"}
    if "@" in address.netloc:
        login = urllib.parse.unquote_to_bytes(f"{address.username}:{address.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
    url = address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()
    request = urllib.request.Request(url, body, headers)
    urllib.request.build_opener(_NoRedirects).open(request, timeout=_TIMEOUT_SECONDS).close()
