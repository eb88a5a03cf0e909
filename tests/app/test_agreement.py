"""One run, one set of numbers: on the stage, in the finding and the tabs, in each file, and opened afresh."""

import io
import random
import re
import runpy
import zipfile
from html import escape, unescape
from unittest.mock import patch
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import d2_tweedie_score

from linear_playground.core.words import figure
from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.tabs import export
from tests.headless import App, opened

pytestmark = pytest.mark.usefixtures("no_studies")

DATA = {
    "regression": ["line", "plane", "curve", "outliers", "diabetes", "auto_mpg"],
    "classification": ["blobs", "moons", "unequal", "iris", "iris_all", "wine", "penguins"],
}
COUNTS = ["counts", "diabetes"]
CHOICES = {
    "degree": [1, 1, 2, 3],
    "test_fraction": ["auto", 0, 0.4],
    "split_seed": [0, 5],
    "epochs": [2, 30],
    "batch_size": ["all", 7],
    "l1": [0, 0, 0.02],
    "l2": [0, 0, 0.05],
    "loss": ["squared", "huber"],
    "class_weight": ["none", "none", "balanced"],
    "decay": [0, 0.1],
    "scale": ["standard", "standard", "max"],
    "init": ["zeros", "uniform"],
    "fit_intercept": ["true", "true", "false"],
    "seed": [0, 3],
    "threshold": [0.5, 0.15, 0.8],
    "covariance": ["shared", "per_class", "diagonal"],
    "shrinkage": [0, 0.3],
    "unbiased": ["true", "false"],
    "within": ["pooled", "equal"],
    "angle": ["best", 25, 140],
}


def random_link(seed):
    rng, page = random.Random(seed), MODELS[seed % len(MODELS)]
    chosen = {"data": rng.choice(COUNTS if page.path == "poisson" else DATA[page.task])}
    if page.solvers:
        chosen["solver"] = rng.choice([solver for solver in page.solvers if solver != "hand"])
    live = page.live_settings(App(f"/{page.path}?{urlencode(chosen)}").visit.settings())
    return f"/{page.path}?{urlencode(chosen | {n: rng.choice(options) for n, options in CHOICES.items() if n in live})}"


def cells(app, heading):
    """The first row of a table on the page that has this heading."""
    row = re.search(rf"<th scope='row'>{re.escape(escape(heading))}</th>(.*?)</tr>", app.text)[1]
    return [unescape(cell) for cell in re.findall(r"<td>(.*?)</td>", row)]


def downloads(app):
    with patch.object(export, "download") as offer:
        app.tab("Export")
    return {name: make() for _, name, make in (call.args for call in offer.call_args_list)}


def score(rows, target, name):
    actual, predicted = rows[target], rows[f"predicted {target}"]
    if name == "D²":
        return d2_tweedie_score(actual, predicted, power=1)
    if name == "accuracy":
        return 100 * (actual == predicted).mean()
    return 1 - ((actual - predicted) ** 2).sum() / ((actual - actual.mean()) ** 2).sum()


@pytest.mark.parametrize("seed", range(10))
def test_every_place_gives_the_same_numbers(seed, tmp_path, capsys):
    app = App(random_link(seed))
    scene, stage = app.scene, app.stage
    names, name, parts = scene.data.class_names, scene.score_name, list(scene.parts)
    shown = pytest.approx([app.readout(f"{part} {name}") for part in parts], abs=0.051 if names else 6e-4, rel=6e-3)
    loss = pytest.approx(app.readout(scene.loss_label), rel=6e-3)

    assert [float(cell.rstrip("%")) for cell in cells(app, name)] == shown
    own = re.search(r"<th scope='row'>((?:weighted )?loss \(.*?)</th>", app.text)
    assert float(cells(app, unescape(own[1]) if own else "log loss" if names else "MSE")[0].replace(",", "")) == loss
    quoted = re.findall(r"(?<!cross-validation )(?:Its|the) loss is ([\d,.e-]*\d)", app.text)
    assert set(quoted) <= {figure(scene.measures(test=False)[0])}

    files = downloads(app)
    rows = pd.read_csv(io.BytesIO(files["predictions.csv"]))
    assert [score(rows[rows["part"] == part], scene.data.target.name, name) for part in parts] == shown
    table = pd.read_csv(io.BytesIO(files["coefficients.csv"]))
    first = table.iloc[0]
    if "class" not in table and (column := next((c for c in ("this run", "coef") if c in table), None)):
        assert cells(app.tab("Coefficients"), first["term"])[0] == figure(first[column], 4)
    if "history.csv" in files:
        last = pd.read_csv(io.BytesIO(files["history.csv"])).iloc[-1]
        assert last[f"train {scene.loss_label}"] == loss
        assert [last.filter(like=f"{part} {name}").item() * (100 if names else 1) for part in parts] == shown
        np.testing.assert_allclose(last.filter(like="weight of"), table["this run" if scene.iterative else "coef"])
    if "By epoch" in app.tabs:
        assert app.tab("By epoch").at.dataframe[0].value.iloc[-1, :-1].tolist() == pytest.approx(
            last[1 : 1 + 2 * len(parts)].tolist()
        )

    zipfile.ZipFile(io.BytesIO(files["run.zip"])).extractall(tmp_path)
    runpy.run_path(str(tmp_path / "run.py"))
    printed = re.findall(r"^(?:train|test) (?:accuracy|R2|D2) (\S+)$", capsys.readouterr().out, re.MULTILINE)
    assert [float(number) * (100 if names else 1) for number in printed] == shown

    for again in (App(app.link), opened(files["experiment.json"])):
        assert [again.stage[part] for part in ("equation", "readout", "charts")] == [
            stage[part] for part in ("equation", "readout", "charts")
        ]


@pytest.mark.parametrize("seed", range(30, 35))
def test_a_pin_holds_the_run_that_was_on_screen(seed):
    app = App(random_link(seed))
    numbers = ", ".join(f"{name} {value}" for name, value, _ in app.stage["readout"])
    app.click("Pin").change(degree=4, threshold=0.33, angle=77.0, epochs=5, l2=0.2, shrinkage=0.9)
    for again in (app, App(app.link), opened(downloads(app)["experiment.json"])):
        assert numbers in re.search(r"pinned: .*?</p>", again.text)[0]


def test_a_link_holds_the_task():
    app = App("/linear?data=auto_mpg&target=cylinders")
    compared = App("/compare", visit=app.visit)
    assert cells(App(compared.link), "Least squares") == cells(compared, "Least squares")
    assert "Naive Bayes" in App("/compare?data=auto_mpg&target=cylinders").text


def test_the_race_explains_a_stop_on_separable_classes():
    app = App("/compare?data=blobs&separation=8&compare=solvers")
    assert cells(app, "Newton")[2] == "stopped on purpose"
    assert "separable" in app.text


@pytest.mark.parametrize("data", ["stretched", "line"])
def test_in_the_race_arriving_means_staying(data):
    app = App(f"/compare?data={data}&compare=solvers")
    (runs,) = (kept.results.runs for key, kept in app.visit.cache.kept.items() if key.step == "comparison")
    best = min(run.history.objective.min() for run in runs.values())
    arrival, losses = int(cells(app, "Momentum")[2]), runs["Momentum"].history.objective
    assert losses[arrival - 1] > 1.01 * best > losses[arrival:].max() * (1 - 1e-4)
