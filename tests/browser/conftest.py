"""Drives the site in Chromium. A script error or a breach of the Content-Security-Policy fails the test."""

import os
import shutil
from unittest import mock

import pytest
from django.conf import settings
from django.test import Client

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
# What htmx logs as errors: a refusal, and a request that it has dropped for a newer one.
HARMLESS = ("Response Status Error Code 4", "htmx:sendAbort", "htmx:afterRequest")


@pytest.fixture(scope="package")
def browser():
    """Playwright's event loop runs in this thread, so it is stopped before the tests of other packages start."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright: see requirements-dev.txt")
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not executable:
        pytest.skip("needs Chromium on PATH")
    # Django takes that loop for asynchronous code, and would refuse every query.
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=20_000)
        chromium = driver.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()


@pytest.fixture(autouse=True)
def _clicks_wait_for_scripts(browser, monkeypatch):
    """Playwright goes on as soon as a new page has markup, which is before its scripts listen to keys and buttons."""
    from playwright.sync_api import Locator

    click = Locator.click

    def click_and_wait(locator, **options):
        click(locator, **options)
        locator.page.wait_for_load_state()

    monkeypatch.setattr(Locator, "click", click_and_wait)


@pytest.fixture
def open_as(browser, live_server, transactional_db):
    """`open_as(user, "/path")` is a page in a context of its own, signed in unless the user is None.

    Keywords go to Playwright's `new_context`, such as `color_scheme="dark"`. `page.goto` takes a path.
    A test that calls `page.route` passes `intercepts=True`: begun in a loaded page, interception can miss a request.
    """
    contexts, faults = [], []

    def note_message(message):
        # Chromium logs every 4xx, which is how the site refuses bad input. A missing static file is a fault.
        refusal = "responded with a status of 4" in message.text and "/static/" not in message.location["url"]
        if message.type == "error" and not refusal and not message.text.startswith(HARMLESS):
            faults.append(f"{message.text} ({message.location['url']})")

    def open_page(user, path=None, *, intercepts=False, **options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.on("console", note_message)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        if user:
            client = Client()
            client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        page = context.new_page()
        if intercepts:
            page.route("**/never-asked-for", lambda route: route.abort())
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture
def assert_accessible():
    """`assert_accessible(page)` fails on anything that axe-core finds."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="needs axe: see requirements-dev.txt")

    def check(page):
        # Preloading fetches the stylesheets again from a script, which is not what is being tested.
        results = axe.Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
        assert not results.violations_count, results.generate_report()

    return check
