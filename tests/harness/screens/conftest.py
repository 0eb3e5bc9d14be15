import pytest

from harness.screens.driver.browser import Browser
from harness.screens.driver.chromium import NoBrowser


@pytest.fixture(scope="package")
def browser():
    try:
        with Browser() as started:
            yield started
    except NoBrowser as missing:
        pytest.skip(str(missing))
