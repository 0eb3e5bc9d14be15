import pytest

from harness.screens.browser import Browser
from harness.screens.chromium import NoBrowser


@pytest.fixture(scope="package")
def browser():
    try:
        with Browser() as started:
            yield started
    except NoBrowser as missing:
        pytest.skip(str(missing))
