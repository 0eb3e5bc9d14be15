"""What the daemon tells people: a line in its log, and a JSON object posted to the webhook."""

import datetime
import http.client
import json
import time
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
            request = urllib.request.Request(str(webhook), body, {"Content-Type": "application/json"})
            urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS).close()
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "code", type(error).__name__)  # Not its text: the address is a secret.
        else:
            return
    progress.warning("The webhook did not take that notice (%s). `tieout status` shows where things stand.", cause)
