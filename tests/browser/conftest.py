import pytest

from tests.driver import Server, Visitor, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens tabs, with a Visitor's options. Each is checked and closed when the test ends."""
    tabs, logged = [], len(server.output())

    def open_tab(*size, **options):
        tabs.append(Visitor(browser, server.url, *size, **options))
        return tabs[-1]

    yield open_tab
    try:
        for tab in tabs:
            tab.check()
        assert "Traceback" not in server.output()[logged:]
    finally:
        for tab in tabs:
            tab.context.close()


@pytest.fixture
def visitor(visit):
    return visit()


@pytest.fixture(scope="session")
def kept_tab(browser, server):
    visitor = Visitor(browser, server.url)
    yield visitor
    visitor.context.close()


@pytest.fixture
def tab(kept_tab, server):
    """Quicker than `visitor`, since the browser has its scripts already. For tests that only open links and look."""
    kept_tab.errors.clear()
    kept_tab.page.set_viewport_size({"width": 1366, "height": 768})
    kept_tab.page.emulate_media(color_scheme="light")
    logged = len(server.output())
    yield kept_tab
    try:
        kept_tab.check()
        assert "Traceback" not in server.output()[logged:]
    finally:
        kept_tab.page.evaluate("sessionStorage.clear()")
        kept_tab.page.goto("about:blank")
