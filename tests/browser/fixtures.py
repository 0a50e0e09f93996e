"""The browser and the running app. tests/conftest.py shares them, as a process can have one."""

import os
import shutil
import sysconfig
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import PATIENCE, QUIET, chromium_path, running
from tests.support import missing

_CAMERA = "--use-fake-device-for-media-stream --use-fake-ui-for-media-stream"
_ETH80 = os.environ.get("TNVIZ_ETH80")


@pytest.fixture(scope="session")
def browser():
    path = chromium_path()
    if not path:
        missing("needs Chromium: put it on PATH, or set TNVIZ_CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=f"{QUIET} {_CAMERA}".split())


@pytest.fixture(scope="session")
def app(browser, tmp_path_factory):
    """The installed command, started outside the clone."""
    command = shutil.which("tnviz", path=sysconfig.get_path("scripts"))
    eth80 = str(Path(_ETH80).resolve()) if _ETH80 else ""
    with running([command], tmp_path_factory.mktemp("app"), TNVIZ_ETH80=eth80) as address:
        yield address


@pytest.fixture
def page(browser):
    """A new visitor, whose browser must meet no error and contact nothing but the app."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE)
    errors, hosts = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    yield page
    assert page.get_by_test_id("stException").count() == 0
    page.close()
    assert errors == [], [error.message for error in errors]
    assert hosts <= {"127.0.0.1", None}
