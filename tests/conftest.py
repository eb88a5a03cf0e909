import gc
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # as the server does: each collection would walk all the libraries' objects


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the checkout. Tests that use it are skipped without it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not here")
    return folder


@pytest.fixture
def no_studies(monkeypatch):
    """Paths, cross-validation and suggested terms take most of a page's time. Many tests look at none of them."""
    from linear_playground.ui.fitting.studies import Study
    from linear_playground.ui.session.cache import _shared

    monkeypatch.setattr(Study, "_follow", lambda self, begin: None)
    yield
    for key, result in list(_shared.items()):  # or a later test's visitor would be given an empty one
        if isinstance(result, Study):
            del _shared[key]
