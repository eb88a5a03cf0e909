import pytest

from tests.driver import LAUNCH, Server, Visitor, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def profile(browser, tmp_path_factory):
    """It keeps compiled scripts on disk, and so opens a page in half the time."""
    context = browser.browser_type.launch_persistent_context(tmp_path_factory.mktemp("profile"), **LAUNCH)
    yield context
    context.close()


@pytest.fixture
def visit(browser, profile, server):
    """Opens tabs, with a Visitor's options, as different people. Each is checked and closed when the test ends."""
    tabs, logged = [], len(server.output())

    def open_tab(*size, **options):
        tabs.append(Visitor(browser if tabs or options else profile, server.url, *size, **options))
        return tabs[-1]

    yield open_tab
    try:
        for tab in tabs:
            tab.check()
        assert "Traceback" not in server.output()[logged:]
    finally:
        for context in {tab.context for tab in tabs} - {profile}:
            context.close()
        for page in profile.pages[1:]:
            page.close()
        everything = {"origin": server.url, "storageTypes": "cookies,local_storage"}
        profile.new_cdp_session(profile.pages[0]).send("Storage.clearDataForOrigin", everything)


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
