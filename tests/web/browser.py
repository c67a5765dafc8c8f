"""Real Chromium. A test that asks for `page` is marked `server`."""

import os
from importlib.util import find_spec
from shutil import which

import pytest

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


# Not for the session: Playwright's event loop would stay in the way of other tests' own.
@pytest.fixture(scope="module")
def browser():
    if not (which("chromium") and find_spec("playwright")):
        reason = "needs chromium on PATH, and pip install '.[test-servers]'"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=which("chromium"), args=OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def console_errors():
    """Those of `page`, breaches of the CSP among them. A test that expects one removes it."""
    return []


@pytest.fixture
def page(browser, console_errors):
    """Ask for it after `desk`, so that it is closed first: it may still be fetching."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(15_000)
    opened = context.new_page()
    opened.on("pageerror", lambda error: console_errors.append(str(error)))
    opened.on("console", lambda line: line.type == "error" and console_errors.append(line.text))
    yield opened
    context.close()
    assert not console_errors, console_errors
