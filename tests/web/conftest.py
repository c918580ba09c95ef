import os
import shutil

import pytest

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def chromium():
    """Per module, since Playwright keeps an event loop running on the tests' thread."""
    path = shutil.which("chromium")
    if not path:
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_page(chromium, server):
    """Takes a context's options. Any script error, policy violation or request to another host fails."""
    contexts, faults = [], []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_it(path="/", **options):
        contexts.append(chromium.new_context(**{"viewport": {"width": 390, "height": 844}} | options))
        contexts[-1].route(lambda url: not url.startswith(f"{server.url}/"), refuse)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(server.url + path)
        return page

    yield open_it
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def code(home):
    return home.api.post(f"{home.path}/sign-in-code")["code"]
