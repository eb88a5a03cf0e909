"""No visitor can exhaust the server. The limits are scaled down, so that small data meets them."""

import threading
import tracemalloc
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from linear_playground.core.data.encoding import Encoder
from linear_playground.core.data.terms import Terms
from linear_playground.ui.export import experiment
from linear_playground.ui.fitting import costs
from linear_playground.ui.fitting.costs import Shape
from linear_playground.ui.server import memory
from linear_playground.ui.session import budget
from linear_playground.ui.session.budget import GB, MB, Busy, Cost, Ledger
from linear_playground.ui.session.cache import Cache, Key
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import DEFAULTS
from tests.app.own_files import upload
from tests.headless import App

BLOBS = "/logistic?data=blobs&n=5000&dimensions=8&epochs=1"  # X is 6 MB at degree 3, and 19 MB at degree 4
CROSSED = "/logistic?data=blobs&n=5000&dimensions=12&epochs=1&formula=class~.**3"  # X is 12 MB


@pytest.fixture(autouse=True)
def ledger(monkeypatch):
    monkeypatch.setattr(budget, "ledger", Ledger())
    return budget.ledger


def table(rows, columns=10):
    return (
        pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)).round(3)).add_prefix("x").to_csv(index=False)
    )


def holding(size, name="rows"):
    visit = Visit()
    visit.cache.reserve({Key(name, 1): Cost(size)}, "Ask for less.")
    return visit


def test_full_mnist_fits_one_visitors_budget():
    shape, files = Shape(70_000, 60_000, 784, 10), 130 * MB
    for own in ("epochs", "shrinkage"):
        parts = [costs.prepared(shape), costs.posed(shape), costs.run(shape, DEFAULTS, [own])]
        assert files + sum(part.held for part in parts) + max(part.working for part in parts) < budget.VISITOR


@pytest.mark.parametrize(
    "link",
    [
        f"{BLOBS}&degree=3&show_least_squares=true",
        "/logistic?data=blobs&n=5000&dimensions=12&classes=10&epochs=20",
        "/gaussian?data=blobs&n=5000&dimensions=20&classes=10&degree=2&covariance=per_class",
        "/linear?data=housing&degree=2&solver=closed_form&folds=2",
        CROSSED,
    ],
)
def test_the_estimate_covers_what_a_page_spends(ledger, link):
    App(link).visit.drop_results()  # so that samples are read, and loops compiled
    tracemalloc.start()
    app = App(link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert app.stage["charts"]
    assert ledger.used() / 3 < peak < ledger.used() + 20 * MB


def test_a_page_past_the_budget_is_refused_before_x_is_made_and_names_the_setting(monkeypatch):
    monkeypatch.setattr(budget, "VISITOR", 40 * MB)
    with patch.object(Encoder, "encoded", side_effect=AssertionError):
        app = App(f"{BLOBS}&degree=4")
    assert "Lower the degree" in app.text
    assert app.click("Lower the degree to 3").stage["charts"]


def test_a_formulas_interactions_are_counted_before_they_are_made_and_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(budget, "VISITOR", 40 * MB)
    with patch.object(Terms, "write", side_effect=AssertionError):
        app = App(CROSSED)
    assert "Leave some terms out of the formula" in app.text
    assert app.change(formula="class ~ .**2").stage["charts"]


def test_a_formula_costs_the_same_whoever_prepared_its_data():
    first, second = App(CROSSED.replace("5000", "100")), App(CROSSED.replace("5000", "100"))
    assert first.scene.data is second.scene.data
    assert first.visit.cache.costs == second.visit.cache.costs


def test_many_classes_are_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(budget, "VISITOR", 20 * MB)
    text = "a,b,kind\n" + "\n".join(f"{k % 997},{k % 991},c{k % 50}" for k in range(20_000))
    app = upload(App("/logistic?data=upload&epochs=1"), text)
    assert "Each of the 50 classes" in app.text
    assert app.change(positive=("c1",)).stage["charts"]


def test_a_pin_that_does_not_fit_is_left_out_and_the_run_comes_first(monkeypatch, ledger):
    monkeypatch.setattr(budget, "VISITOR", 45 * MB)
    app = App(f"{BLOBS}&pin=degree%3D4&pin=degree%3D3")
    assert app.text.count("cannot be shown") == 1
    assert len(app.scene.overlays) == 1
    monkeypatch.setattr(budget, "VISITOR", ledger.used() + MB)
    assert app.change(degree=3, scale="none").stage["charts"]
    assert ledger.used() <= budget.VISITOR


def test_what_visitors_share_counts_once(ledger):
    first = App(f"{BLOBS}&degree=3")
    alone = ledger.used()
    second = App(f"{BLOBS}&degree=3")
    assert first.scene.data is second.scene.data
    assert ledger.used() <= 2 * alone - 2 * first.scene.data.X_train.nbytes


def test_a_short_server_refuses_politely_until_another_visitor_rests(ledger):
    ledger.room = 130 * MB
    first = holding(100 * MB)
    app = App(f"{BLOBS}&degree=3")
    assert "short of memory" in app.text
    assert App("/logistic").stage["charts"]
    first.seen -= budget.IDLE
    assert app.click("Try again").stage["charts"]
    assert not first.cache.costs


def test_a_connected_visitors_upload_is_never_dropped_and_an_absent_ones_goes_last(ledger):
    owner = upload(App("/data"), table(20_000)).visit
    resting = holding(50 * MB)
    owner.seen = resting.seen = resting.seen - budget.IDLE
    owner.is_absent, ledger.room = True, 100 * MB
    holding(80 * MB).drop_results()
    assert (bool(owner.files.uploads), bool(resting.cache.costs)) == (True, False)
    owner.is_absent = False
    with pytest.raises(Busy):
        holding(89 * MB)
    assert owner.files.uploads
    owner.is_absent = True
    holding(89 * MB)
    assert not owner.files.uploads


def test_a_drag_goes_on_when_the_server_is_full(ledger):
    app = App("/logistic?eta=0.1")
    ledger.room, others = 20 * MB, [Visit() for _ in range(3)]
    for other in others:
        other.reading = 20 * MB
    assert app.send(values={"eta": 0.2}).stage["charts"]


def test_a_file_past_the_budget_is_refused_and_the_last_one_stays(monkeypatch):
    saved = experiment.saver(upload(App("/linear?data=upload&epochs=1"), table(40_000)).visit)[1]()
    app = upload(App("/data"), table(50), "small.csv")
    monkeypatch.setattr(budget, "VISITOR", 5 * MB)
    for content in (table(40_000), saved):
        upload(app, content, "large")
        assert all(part in app.text for part in ("Keep fewer rows", "small.csv is still in use"))


def test_a_long_build_holds_up_only_those_who_want_the_same_result():
    started, finished = threading.Event(), threading.Event()

    def slow():
        started.set()
        finished.wait(20)
        return Cache()

    builder = threading.Thread(target=Cache().share, args=(Key("slow", 0, public=True), slow))
    builder.start()
    started.wait()
    for k in range(500):
        Cache().share(Key("quick", k, public=True), Cache)
    assert builder.is_alive()
    finished.set()


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("0::/", {"memory.max": 3 * GB}),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 3 * GB}),
        ("4:memory:/docker/1f", {"memory/memory.limit_in_bytes": 3 * GB}),
    ],
)
def test_a_containers_limit_is_found(tmp_path, line, files):
    for name, content in (files | {"groups": f"1:cpu:/\n{line}"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert memory.container_limit(tmp_path / "groups", tmp_path) == 3 * GB


@pytest.mark.parametrize(("given", "gigabytes"), [("", 1), ("3.5", 3.5), ("lots", 1), ("-1", 1), ("nan", 1)])
def test_the_server_gets_half_of_its_container_unless_told(monkeypatch, given, gigabytes):
    monkeypatch.setattr(memory, "container_limit", lambda: 2 * GB)
    monkeypatch.setenv("LINEAR_PLAYGROUND_MEMORY_GB", given)
    assert memory.allowance() == gigabytes * GB
