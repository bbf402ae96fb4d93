import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def chromium():
    """The browser's path. Every test asks for it first, so that no book is built for tests that are skipped."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no chromium on the PATH")
    return path


@pytest.fixture(scope="session")
def site(chromium, built_book):
    return built_book / "html"


# Not for the session: Playwright keeps an event loop running, which would get in the way of tests that run notebooks.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    """A tab with no network. Script errors, dialogs and failed requests, which any outside one is, fail the test."""
    page = browser.new_page(offline=True)
    problems = []
    page.on("pageerror", lambda error: problems.append((page.url, error.message)))
    page.on("console", lambda line: line.type == "error" and problems.append((page.url, line.text)))
    page.on("dialog", lambda dialog: (problems.append((page.url, dialog.message)), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or problems.append((page.url, sent.url)))
    yield page
    page.close()
    assert problems == []
