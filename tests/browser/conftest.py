from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import PATIENCE_MS, Visitor
from tests.support.programs import need

_ONLY_LOOPBACK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# A page lives for a second or two, so emulating a GPU and optimising its scripts never pay.
_LESS_CPU = ["--disable-gpu", "--disable-software-rasterizer", "--js-flags=--no-opt --no-maglev"]

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    path = need("chromium-headless-shell")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_ONLY_LOOPBACK + _LESS_CPU)


@pytest.fixture
def visitors(browser, world):
    """Makes visitors. A test fails if one of them meets a console error or a policy violation."""
    made = []
    with ExitStack() as contexts:

        def make(locale="en-US", **options):
            context = contexts.enter_context(browser.new_context(locale=locale, **options))
            made.append(Visitor(context, world.url, locale))
            return made[-1]

        yield make
    assert [complaint for visitor in made for complaint in visitor.complaints] == []


@pytest.fixture
def visitor(visitors):
    return visitors()


@pytest.fixture(params=["en-US", "ja-JP"])
def reader(request, visitors):
    """A visitor in each language in turn."""
    return visitors(request.param)
