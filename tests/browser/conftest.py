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
def visitor(browser, server):
    tab, logged = Visitor(browser, server.url), len(server.output())
    yield tab
    try:
        tab.check()
        assert "Traceback" not in server.output()[logged:]
    finally:
        tab.context.close()
