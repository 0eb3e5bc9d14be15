"""Finds the browser, without importing Playwright."""

import os
import shutil
from importlib.util import find_spec

from harness.schema.results import HarnessError

SETTING = "TIEOUT_CHROMIUM"
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # The first starts fastest.


class NoBrowser(HarnessError):
    """The message says what to install."""


def find_chromium() -> str:
    if find_spec("playwright") is None:
        raise NoBrowser(
            "Screens need Playwright. Install tieout's `screens` extra, or harness/screens/requirements.txt."
        )
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise NoBrowser(f"{SETTING} names {chosen}, which is no program. Install Chromium, or correct the setting.")
    if found := next(filter(None, map(shutil.which, PROGRAMS)), None):
        return found
    raise NoBrowser(f"Screens need Chromium. Install it (`apt-get install chromium`), or give its path in {SETTING}.")
